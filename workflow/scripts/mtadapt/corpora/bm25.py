"""BM25, as Lucene has it: for each word, the lines that have it, and its weight in each."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

# BM25's usual constants
SATURATION, LENGTH_WEIGHT = 1.5, 0.75

Words = NDArray[np.uint32]
"""Each is a number that stands for one."""


class Postings(NamedTuple):
    words: Words
    """Each once, and sorted."""
    bounds: NDArray[np.int64]
    """A word's part of `rows` and `weights` runs from its bound to the next."""
    rows: NDArray[np.int32]
    weights: NDArray[np.floating[Any]]

    @classmethod
    def of(cls, keys: Words, lengths: NDArray[np.int32], mean_length: float) -> Self:
        """Index lines of these `lengths`, whose words stand end to end in `keys`."""
        owners = np.repeat(np.arange(len(lengths), dtype=np.uint64), lengths)
        pairs, times = np.unique(keys.astype(np.uint64) << 32 | owners, return_counts=True)
        words, starts = np.unique((pairs >> 32).astype(np.uint32), return_index=True)
        rows = (pairs & 0xFFFF_FFFF).astype(np.int32)
        weights = saturated(times, lengths[rows] / mean_length)
        return cls(words, np.append(starts, len(rows)), rows, weights)


def saturated(times: NDArray[Any], relative_length: NDArray[Any] | float) -> NDArray[np.float64]:
    """The weight of a word that a line has so many times."""
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative_length)
    return np.asarray(times / (times + damping))


def rarities_of(counts: NDArray[Any], lines: int) -> NDArray[np.float64]:
    """The inverse document frequency of words that stand in so many of the lines."""
    return np.asarray(np.log1p((lines - counts + 0.5) / (counts + 0.5)))
