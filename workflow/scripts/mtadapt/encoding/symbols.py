"""What every vocabulary has: four special symbols, and the files that hold it."""

BOS, PAD, EOS, UNK = range(4)
SPECIAL_SYMBOLS = ("<s>", "<pad>", "</s>", "<unk>")

SENTENCEPIECE_MODEL = "subwords.model"
BPE_CODES, BPE_PIECES = "bpe.codes", "bpe.pieces"
FILES = {"sentencepiece": [SENTENCEPIECE_MODEL], "bpe": [BPE_CODES, BPE_PIECES]}
