"""Training with fairseq, and decoding with CTranslate2 or fairseq."""
