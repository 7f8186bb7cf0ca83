"""Pretrained encoder-decoder models in Hugging Face's format, and their fine-tuned children."""
