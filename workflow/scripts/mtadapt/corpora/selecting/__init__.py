"""Choosing lines from other corpora."""
