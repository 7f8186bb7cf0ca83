"""Planning models, their training data and retrieval."""
