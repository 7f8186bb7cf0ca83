"""The fast path of fine-tuning. Its results are transformers' own, up to rounding."""
