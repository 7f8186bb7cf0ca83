"""How long a sentence may be, in pieces."""

# fairseq's sinusoidal positions, and so the converted model's, end at 1,024.
POSITIONS = 1024
MOST_TRAINING_PIECES = 512
MOST_SOURCE_PIECES = 256
MOST_PREFIX_PIECES = 384
