"""One reader per file format. Each streams segments."""
