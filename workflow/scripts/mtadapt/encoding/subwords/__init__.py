"""SentencePiece and BPE, learnt here or taken from elsewhere."""
