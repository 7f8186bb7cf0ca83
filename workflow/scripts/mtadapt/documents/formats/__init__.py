"""Documents in, the same documents out. Each module's `translate` changes only the text."""
