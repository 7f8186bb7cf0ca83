"""Fetching, reading, cleaning and selecting text."""
