"""Cutting text into words, and joining them again."""
