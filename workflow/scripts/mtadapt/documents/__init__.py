"""A file in, the same file out: formats, their syntax, and the cutting into sentences."""
