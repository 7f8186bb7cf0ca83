"""An index shard of words: for each word, the lines that have it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import xxhash
from numpy.typing import NDArray

from mtadapt.corpora.arrays import mapped, save_array
from mtadapt.corpora.bm25 import Postings
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import exact_hash
from mtadapt.retrieval.twins import Fingerprints, fingerprints_of
from mtadapt.store.files import Json
from mtadapt.words import words_and_numbers


class Lines(NamedTuple):
    keys: NDArray[np.uint32]
    """The hash of each word of each source, end to end. A heading has none."""
    lengths: NDArray[np.int32]
    texts: NDArray[np.uint64]
    """The hash of each source, just as it is written."""
    fingerprints: Fingerprints

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> Self:
        lines = [[] if s.heading else words_and_numbers(s.texts[0]) for s in segments]
        hashes = (xxhash.xxh32_intdigest(word.encode()) for line in lines for word in line)
        return cls(
            np.fromiter(hashes, np.uint32),
            np.fromiter(map(len, lines), np.int32),
            np.fromiter((exact_hash(segment.texts[:1]) for segment in segments), np.uint64),
            fingerprints_of(segments),
        )

    @property
    def mean_length(self) -> float:
        return max(len(self.keys), 1) / max(int(np.count_nonzero(self.lengths)), 1)

    def batches(self, size: int) -> Iterator["Lines"]:
        start = 0
        for first in range(0, len(self.lengths), size):
            rows = slice(first, first + size)
            keys = self.keys[start : start + self.lengths[rows].sum()]
            yield Lines(keys, self.lengths[rows], self.texts[rows], self.fingerprints[rows])
            start += len(keys)

    def each(self) -> Iterator[NDArray[np.uint32]]:
        ends = np.cumsum(self.lengths).tolist()
        return (self.keys[start:end] for start, end in zip([0, *ends], ends, strict=False))


class WordIndex(NamedTuple):
    lines: Lines
    postings: Postings

    @classmethod
    def of(cls, batches: Iterable[Sequence[Segment]]) -> Self:
        parts = [Lines.of([]), *map(Lines.of, batches)]
        lines = Lines(*map(np.concatenate, zip(*parts, strict=True)))
        postings = Postings.of(lines.keys, lines.lengths, lines.mean_length)
        return cls(lines, postings._replace(weights=postings.weights.astype(np.float32)))

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Nothing is read until it is needed."""
        lines = Lines(*(mapped(folder / f"{name}.npy") for name in Lines._fields))
        return cls(lines, Postings(*(mapped(folder / f"{name}.npy") for name in Postings._fields)))

    def write(self, folder: Path) -> Json:
        for name, array in (self.lines._asdict() | self.postings._asdict()).items():
            save_array(folder / f"{name}.npy", array)
        return {"lines": len(self.lines.lengths), "words": len(self.postings.words)}
