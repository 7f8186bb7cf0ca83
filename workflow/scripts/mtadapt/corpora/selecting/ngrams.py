"""An n-gram language model with interpolated Witten-Bell smoothing, held in sorted arrays."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.seen import Hashes

Tables = Mapping[str, NDArray[Any]]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Text(NamedTuple):
    words: Hashes
    """Sentences end to end. Each has a last word that marks its end."""
    lengths: NDArray[np.int64]

    def positions(self) -> NDArray[np.int64]:
        """Of each word in its sentence."""
        starts = np.cumsum(self.lengths) - self.lengths
        return np.arange(len(self.words)) - np.repeat(starts, self.lengths)


def count(text: Text, order: int) -> dict[str, NDArray[Any]]:
    tables: dict[str, NDArray[Any]] = {}
    for n, (contexts, ngrams) in enumerate(_ngrams(text, order)):
        seen, first, counts = np.unique(ngrams, return_index=True, return_counts=True)
        known, totals = np.unique(contexts, return_counts=True)
        _, followers = np.unique(contexts[first], return_counts=True)
        tables |= {f"ngrams{n}": seen, f"counts{n}": counts}
        tables |= {f"contexts{n}": known, f"totals{n}": totals, f"followers{n}": followers}
    return tables


def probabilities(tables: Tables, text: Text, order: int, vocabulary: int) -> NDArray[np.float64]:
    """Of each word, given those before it. `vocabulary` is the number of possible words."""
    estimate = np.full(len(text.words), 1 / vocabulary)
    for n, (contexts, ngrams) in enumerate(_ngrams(text, order)):
        (counts,) = _look_up(ngrams, tables[f"ngrams{n}"], tables[f"counts{n}"])
        totals, followers = _look_up(
            contexts, tables[f"contexts{n}"], tables[f"totals{n}"], tables[f"followers{n}"]
        )
        # An unknown context leaves the estimate as it is.
        weight = np.maximum(followers, 1)
        estimate = (counts + weight * estimate) / (totals + weight)
    return estimate


def _ngrams(text: Text, order: int) -> Iterator[tuple[Hashes, Hashes]]:
    """For each order from 1 up, the hash of each word's context, and of both together."""
    positions = text.positions()
    contexts = np.zeros_like(text.words)
    for distance in range(1, order + 1):
        yield contexts, contexts * _MIXER + text.words
        earlier = np.where(positions >= distance, np.roll(text.words, distance), np.uint64(0))
        contexts = contexts * _MIXER + earlier


def _look_up(wanted: Hashes, keys: Hashes, *columns: NDArray[Any]) -> list[NDArray[Any]]:
    nearest = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    is_found = keys[nearest] == wanted
    return [column[nearest] * is_found for column in columns]
