"""Rows for models that people deploy: t5-small and t5-base, on real abstracts."""
