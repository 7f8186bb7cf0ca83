"""Encoded corpora end to end, tagged as they are read. A row number runs through them all."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.tags import SECTIONS, Tagging

Ids = NDArray[np.int64]
NO_ROW = -1


class _Side:
    def __init__(self, corpus: EncodedCorpus, lang: str) -> None:
        self.lengths = corpus[f"lengths.{lang}"]
        self._ids = corpus[f"ids.{lang}"]
        self._ends = np.cumsum(self.lengths, dtype=np.int64)

    def __getitem__(self, row: int) -> list[int]:
        end = self._ends[row]
        return list(self._ids[end - self.lengths[row] : end].tolist())


class _Part:
    def __init__(self, folder: Path, langs: Sequence[str], tagging: Tagging) -> None:
        corpus = EncodedCorpus(folder)
        self.source, self.target = (_Side(corpus, lang) for lang in langs)
        self.sections, self.tagging = corpus["sections"], tagging


class Pairs:
    def __init__(
        self, folders: Sequence[Path], taggings: Sequence[Tagging], framing: Framing
    ) -> None:
        self._framing = framing
        self._parts = [_Part(f, framing.langs, t) for f, t in zip(folders, taggings, strict=True)]
        self._starts = [0, *accumulate(len(part.sections) for part in self._parts)]

    def __getitem__(self, row: int) -> Pair:
        number = bisect_right(self._starts, row) - 1
        part, row = self._parts[number], row - self._starts[number]
        source = self._framing.source(part.source[row], part.tagging, SECTIONS[part.sections[row]])
        return Pair(source, part.target[row])

    def part_of(self, rows: Ids) -> Ids:
        return np.searchsorted(self._starts, rows, "right") - 1

    def lengths(self) -> tuple[Ids, Ids]:
        """Of every source, with its tags, and of every target."""
        sources = [p.source.lengths + len(self._framing.source([], p.tagging)) for p in self._parts]
        targets = [part.target.lengths for part in self._parts]
        return np.concatenate(sources, dtype=np.int64), np.concatenate(targets, dtype=np.int64)

    def prime(self, rows: Iterable[int]) -> Pair:
        return self._framing.prime(self[row] for row in rows if row != NO_ROW)
