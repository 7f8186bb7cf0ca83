"""Index shards of embeddings or of words, their search, and what neighbours make."""
