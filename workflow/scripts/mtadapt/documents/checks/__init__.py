"""Reading back what was written, with parsers that the writers do not use."""
