"""Domain adaptation of neural machine translation, as a Snakemake workflow."""
