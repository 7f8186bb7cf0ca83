"""Synthetic sample text, made from a model-written lexicon."""
