"""Subwords of any kind. A piece's id is also its id in fairseq's dictionary."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from mtadapt.encoding.subwords.imported import ImportedSentencePieces
from mtadapt.encoding.subwords.pretrained import Additions, PretrainedPieces
from mtadapt.encoding.subwords.unigram import SentencePieces
from mtadapt.encoding.subwords.utf8 import Utf8Bytes
from mtadapt.encoding.symbols import FILES, UNK, slot_symbol
from mtadapt.encoding.tags import SPARE_SLOTS
from mtadapt.store.files import write_lines

if TYPE_CHECKING:
    from mtadapt.encoding.subwords.chat import ChatPieces


class _Segmenter(Protocol):
    symbols: list[str]

    def encode(self, lines: Sequence[str], lang: str) -> list[list[int]]: ...

    def decode(self, ids: Sequence[int], lang: str) -> str: ...

    def is_word_boundary(self, before: int, after: int) -> bool: ...


def _open(method: str, folder: Path, threads: int, more: Additions | None) -> _Segmenter:
    if method == "chat":
        # Only an export of a language model has its libraries.
        from mtadapt.encoding.subwords.chat import ChatPieces  # noqa: PLC0415

        return ChatPieces(folder)
    if method == "utf8":
        return Utf8Bytes(folder)
    if method == "pretrained":
        return PretrainedPieces(folder, threads, more)
    if method == "sentencepiece":
        return SentencePieces(folder, threads)
    if method == "imported_sentencepiece":
        return ImportedSentencePieces(folder, threads)
    # sacremoses is slow to import.
    from mtadapt.encoding.subwords import bpe, imported_bpe  # noqa: PLC0415

    return (bpe.BytePairs if method == "bpe" else imported_bpe.open_imported)(folder, threads)


class Subwords:
    def __init__(self, folder: Path, threads: int = 1, more: Additions | None = None) -> None:
        """`more` are further characters, which only a pretrained vocabulary can take."""
        self.method = next(
            method for method, names in FILES.items() if all((folder / n).exists() for n in names)
        )
        self.files = [folder / name for name in FILES[self.method]]
        self._segmenter = segmenter = _open(self.method, folder, threads, more)
        self.added: Additions = segmenter.added if isinstance(segmenter, PretrainedPieces) else {}
        """The characters that its children have added to a pretrained model's."""
        self.chat = cast("ChatPieces", segmenter) if self.method == "chat" else None
        """A language model's tokeniser, which also makes ids of its prompts."""
        self.served = segmenter if isinstance(segmenter, Utf8Bytes) else None
        """What stands for the tokeniser of a language model behind an endpoint."""
        self.may_lack_characters = self.method == "pretrained"
        """Whether its pieces may be unable to spell a line, which the translator then mends."""
        self.encode = self._segmenter.encode
        self.is_word_boundary = self._segmenter.is_word_boundary
        self.pieces = len(self._segmenter.symbols)
        # The total is a multiple of 8, which tensor cores need.
        slots = SPARE_SLOTS + -(self.pieces + SPARE_SLOTS) % 8
        self.symbols = [*self._segmenter.symbols, *map(slot_symbol, range(slots))]

    def decode(self, ids: Iterable[int], lang: str) -> str:
        """Join pieces into text. Tags and special symbols leave no trace."""
        return self._segmenter.decode([id_ for id_ in ids if UNK < id_ < self.pieces], lang)

    def slot_ids(self, slots: Iterable[int]) -> list[int]:
        return [self.pieces + slot for slot in slots]

    def write_dictionary(self, path: Path) -> None:
        """Write fairseq's dictionary file, which leaves out the four special symbols."""
        write_lines(path, (f"{symbol} 1" for symbol in self.symbols[UNK + 1 :]))
