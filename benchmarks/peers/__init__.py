"""The tools that we are measured against."""
