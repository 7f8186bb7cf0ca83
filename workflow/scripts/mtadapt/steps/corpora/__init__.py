"""Steps that bring text in, clean, select and encode it."""
