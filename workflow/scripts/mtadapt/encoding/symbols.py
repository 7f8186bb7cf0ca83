"""What every vocabulary has: four special symbols, and the files that hold it."""

from collections.abc import Sequence
from typing import NamedTuple

BOS, PAD, EOS, UNK = range(4)
SPECIAL_SYMBOLS = ("<s>", "<pad>", "</s>", "<unk>")

SENTENCEPIECE_MODEL = "subwords.model"
BPE_CODES, BPE_PIECES = "bpe.codes", "bpe.pieces"
FILES = {"sentencepiece": [SENTENCEPIECE_MODEL], "bpe": [BPE_CODES, BPE_PIECES]}


class Symbols(NamedTuple):
    """A model's two dictionaries. A symbol's position is its id."""

    source: Sequence[str]
    target: Sequence[str]
