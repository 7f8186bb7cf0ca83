"""Sentence keys in shards, their exact search, and the examples that neighbours make."""
