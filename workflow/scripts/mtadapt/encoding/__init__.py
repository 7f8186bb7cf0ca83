"""Subwords, tags and binarised data."""
