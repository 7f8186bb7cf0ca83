"""Sentences in, translations out: memory, terms, placeholders and flags."""
