"""Filtering training text."""
