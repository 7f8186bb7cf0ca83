"""An endpoint's pieces. Only its server knows its tokeniser, so text is kept as UTF-8 bytes."""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.encoding.subwords.pretrained import SPACE_MARK
from mtadapt.encoding.symbols import ENDPOINT, SPECIAL_SYMBOLS
from mtadapt.store.files import read_manifest

_FIRST_BYTE = len(SPECIAL_SYMBOLS)
_SPACE = _FIRST_BYTE + ord(" ")
# The first bytes of kana, and of most Chinese characters
_UNSPACED = range(_FIRST_BYTE + 0xE3, _FIRST_BYTE + 0xEA)


class Utf8Bytes:
    has_template = True
    """The server is taken to have a chat template."""

    def __init__(self, folder: Path) -> None:
        endpoint = read_manifest(folder / ENDPOINT)["endpoint"]
        self.name, self.stated_prompt = endpoint["model"], endpoint["prompt"]
        self.symbols = [*SPECIAL_SYMBOLS, *map(_symbol, range(256))]

    def encode(self, lines: Sequence[str], lang: str = "") -> list[list[int]]:
        return [[_FIRST_BYTE + byte for byte in line.encode(errors="replace")] for line in lines]

    def decode(self, ids: Sequence[int], lang: str = "") -> str:
        return bytes(id_ - _FIRST_BYTE for id_ in ids).decode(errors="replace")

    def is_word_boundary(self, before: int, after: int) -> bool:
        return after == _SPACE or after in _UNSPACED


def _symbol(byte: int) -> str:
    if ord("!") <= byte <= ord("~"):
        return chr(byte)
    return SPACE_MARK if byte == ord(" ") else f"<0x{byte:02X}>"
