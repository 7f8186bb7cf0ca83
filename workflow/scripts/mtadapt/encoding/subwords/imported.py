"""Subwords from elsewhere, whose ids are those of their own fairseq dictionary."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import sentencepiece

from mtadapt.encoding.symbols import IMPORTED_SYMBOLS, SENTENCEPIECE_MODEL, SPECIAL_SYMBOLS, UNK
from mtadapt.store.files import stored_lines


class Dictionary:
    def __init__(self, folder: Path) -> None:
        self.symbols = [*SPECIAL_SYMBOLS, *stored_lines(folder / IMPORTED_SYMBOLS)]
        # Text never stands for a special symbol.
        self.ids = {symbol: id_ for id_, symbol in enumerate(self.symbols) if id_ > UNK}

    def look_up(self, pieces: Iterable[str]) -> list[int]:
        return [self.ids.get(piece, UNK) for piece in pieces]

    def spell(self, ids: Iterable[int]) -> list[str]:
        """Without the words that fairseq pads a dictionary with."""
        return [self.symbols[id_] for id_ in ids if not self.symbols[id_].startswith("madeupword")]


class ImportedSentencePieces(Dictionary):
    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder)
        self._model = sentencepiece.SentencePieceProcessor(
            model_file=str(folder / SENTENCEPIECE_MODEL), num_threads=threads
        )

    def encode(self, lines: Sequence[str], lang: str) -> list[list[int]]:
        return list(map(self.look_up, self._model.encode(list(lines), out_type=str)))

    def decode(self, ids: Sequence[int], lang: str) -> str:
        pieces = self.spell(ids)
        return str(self._model.decode_pieces(pieces)) if pieces else ""

    def is_word_boundary(self, before: int, after: int) -> bool:
        return self.symbols[after].startswith("\u2581")
