"""Encoded corpora end to end, tagged as they are read. A row number runs through them all."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.tags import AFTER_NEIGHBOURS, BETWEEN_NEIGHBOURS, SECTIONS, Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.store.files import Json

Ids = NDArray[np.int64]
NO_ROW = -1


class Pair(NamedTuple):
    source: list[int]
    target: list[int]


def encode_pairs(
    segments: Sequence[Segment], tagging: Tagging, vocabulary: Vocabulary, langs: Sequence[str]
) -> list[Pair]:
    """For text that is not stored as ids."""
    sources, targets = (
        vocabulary[lang].encode([segment.texts[side] for segment in segments], lang)
        for side, lang in enumerate(langs)
    )
    return [
        Pair(vocabulary[langs[0]].slot_ids(tagging.slots(segment.section)) + source, target)
        for segment, source, target in zip(segments, sources, targets, strict=True)
    ]


class _Side:
    def __init__(self, corpus: EncodedCorpus, lang: str) -> None:
        self.lengths = corpus[f"lengths.{lang}"]
        self._ids = corpus[f"ids.{lang}"]
        self._ends = np.cumsum(self.lengths, dtype=np.int64)

    def __getitem__(self, row: int) -> list[int]:
        end = self._ends[row]
        return list(self._ids[end - self.lengths[row] : end].tolist())


class _Part:
    def __init__(self, folder: Path, langs: Sequence[str], tags: list[list[int]]) -> None:
        corpus = EncodedCorpus(folder)
        self.source, self.target = (_Side(corpus, lang) for lang in langs)
        self.sections = corpus["sections"]
        self.tags_by_section = tags


class Pairs:
    def __init__(
        self,
        folders: Sequence[Path],
        taggings: Sequence[Json],
        langs: Sequence[str],
        vocabulary: Vocabulary,
    ) -> None:
        subwords = vocabulary[langs[0]]
        self._parts = [
            _Part(folder, langs, [subwords.slot_ids(Tagging(**tagging).slots(s)) for s in SECTIONS])
            for folder, tagging in zip(folders, taggings, strict=True)
        ]
        self._starts = [0, *accumulate(len(part.sections) for part in self._parts)]
        self._between, self._after = (
            [vocabulary[lang].slot_ids([slot])[0] for lang in langs]
            for slot in (BETWEEN_NEIGHBOURS, AFTER_NEIGHBOURS)
        )

    def __getitem__(self, row: int) -> Pair:
        number = bisect_right(self._starts, row) - 1
        part, row = self._parts[number], row - self._starts[number]
        return Pair(part.tags_by_section[part.sections[row]] + part.source[row], part.target[row])

    def lengths(self) -> tuple[Ids, Ids]:
        """Of every source, with its tags, and of every target."""
        sources = [part.source.lengths + len(part.tags_by_section[0]) for part in self._parts]
        targets = [part.target.lengths for part in self._parts]
        return np.concatenate(sources, dtype=np.int64), np.concatenate(targets, dtype=np.int64)

    def prime(self, rows: Iterable[int]) -> Pair:
        """`f1 * … * fm ||` and `e1 * … * em ||`, which are empty if there is no row."""
        prime = Pair([], [])
        for row in rows:
            if row != NO_ROW:
                for side, ids, between in zip(prime, self[row], self._between, strict=True):
                    side.extend([*ids, between])
        if prime.source:
            prime.source[-1], prime.target[-1] = self._after
        return prime
