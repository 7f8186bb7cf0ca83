"""Talking to SLURM, and sizing what jobs ask of it."""
