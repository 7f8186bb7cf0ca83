"""Carrying inline tags and placeholders from a source into its translation, with any model."""
