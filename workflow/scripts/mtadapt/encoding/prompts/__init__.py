"""What a language model is asked, and what is kept of its answer."""
