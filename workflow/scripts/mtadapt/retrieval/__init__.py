"""Sentence embeddings in index shards, their exact search, and what neighbours make."""
