"""What every vocabulary has: four special symbols, and the files that hold it."""

from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.encoding.tags import SEPARATOR_NAMES

BOS, PAD, EOS, UNK = range(4)
SPECIAL_SYMBOLS = ("<s>", "<pad>", "</s>", "<unk>")

SENTENCEPIECE_MODEL = "subwords.model"
BPE_CODES, BPE_PIECES = "bpe.codes", "bpe.pieces"
IMPORTED_SYMBOLS = "imported.symbols"
PRETRAINED_SYMBOLS = "symbols.json"
CHAT_TEMPLATE = "chat_template.jinja"
ENDPOINT = "endpoint.json"
# A folder's method is the first whose files it has.
FILES = {
    "utf8": [ENDPOINT],
    "chat": [SENTENCEPIECE_MODEL, PRETRAINED_SYMBOLS, CHAT_TEMPLATE],
    "pretrained": [SENTENCEPIECE_MODEL, PRETRAINED_SYMBOLS],
    "imported_sentencepiece": [SENTENCEPIECE_MODEL, IMPORTED_SYMBOLS],
    "imported_bpe_codes": [BPE_CODES, IMPORTED_SYMBOLS],
    "sentencepiece": [SENTENCEPIECE_MODEL],
    "bpe": [BPE_CODES, BPE_PIECES],
}


def slot_symbol(slot: int) -> str:
    """Pieces never hold a space, so no text can spell this."""
    return f"<slot {slot}>"


def separator_ids(symbols: Sequence[str]) -> list[int]:
    return [symbols.index(slot_symbol(slot)) for slot in SEPARATOR_NAMES]


class Symbols(NamedTuple):
    """A model's two dictionaries. A symbol's position is its id."""

    source: Sequence[str]
    target: Sequence[str]
