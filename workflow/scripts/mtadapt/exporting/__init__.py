"""Writing a system into a folder that translates without its project."""
