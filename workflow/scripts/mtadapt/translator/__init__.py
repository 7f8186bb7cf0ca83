"""Raw text in, raw text out, from a model bundle."""
