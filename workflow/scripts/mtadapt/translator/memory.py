"""Exact matches in translation memories."""

import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
import xxhash

from mtadapt.corpora.corpus import Corpus
from mtadapt.translator.bilingual_files import Entry, read_entries
from mtadapt.translator.description import Description
from mtadapt.translator.markup.inline import Passage, Pieces, written
from mtadapt.translator.origins import Match


class Memory:
    """It holds each target, and only a hash of its source, so that millions of pairs fit."""

    def __init__(self, pairs: Iterable[Sequence[str]], entries: Sequence[Entry] = ()) -> None:
        """Of several pairs with one source, the last counts, as tools append their corrections."""
        self.entries = entries
        """The pairs of the files that came with the text, which can prime too."""
        hashes, self._bounds, self._targets = array("Q"), array("Q", [0]), bytearray()
        for source, target in pairs:
            hashes.append(_hash(source))
            self._targets += target.encode()
            self._bounds.append(len(self._targets))
        self._rows = np.argsort(hashes, kind="stable")
        self._hashes = np.asarray(hashes)[self._rows]

    @classmethod
    def read(cls, description: Description, base: Path, files: Sequence[Path]) -> Self:
        """Read a system's memory and then these files, of which a later one counts first."""
        langs = description.langs
        entries = [entry for file in files for entry in read_entries(file, langs, "memory")]
        stored = (Corpus(base / folder).segments(langs) for folder in description.memory)
        pairs = (segment.texts for segment in chain.from_iterable(stored))
        return cls(chain(pairs, (entry[:2] for entry in entries)), entries)

    def recall(self, passage: Passage) -> Pieces | None:
        """Return a person's translation of a whole passage, to be delivered as it is."""
        if not all(isinstance(piece, str) for piece in passage.pieces):
            return None
        source = written(passage.pieces)
        match = self.get(source) if source == " ".join(source.split()) else None
        return None if match is None else [match]

    def nearest(self, passages: Sequence[Passage]) -> list[Match | None]:
        """Find the pair that is most like each passage, if any is worth a reviewer's look."""
        return [None] * len(passages)

    def __contains__(self, source: object) -> bool:
        return isinstance(source, str) and self.get(source) is not None

    def get(self, source: str, context: str | None = None) -> str | None:
        """Case and punctuation count. The amount of white space does not."""
        if not len(self._hashes):
            return None
        wanted = np.uint64(_hash(source))
        place = self._hashes.searchsorted(wanted, "right") - 1
        if self._hashes[place] != wanted:
            return None
        row = self._rows[place]
        return self._targets[self._bounds[row] : self._bounds[row + 1]].decode()


def _hash(source: str) -> int:
    return xxhash.xxh3_64_intdigest(unicodedata.normalize("NFC", " ".join(source.split())).encode())
