"""fairseq's Transformers. No other package imports fairseq."""
