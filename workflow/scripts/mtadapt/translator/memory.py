"""Exact matches in translation memories."""

import unicodedata
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import xxhash


class Memory:
    """It holds each target, and only a hash of its source, so that millions of pairs fit."""

    def __init__(self, pairs: Iterable[Sequence[str]]) -> None:
        """Of several pairs with one source, the last counts, as tools append their corrections."""
        hashes, self._bounds, self._targets = array("Q"), array("Q", [0]), bytearray()
        for source, target in pairs:
            hashes.append(_hash(source))
            self._targets += target.encode()
            self._bounds.append(len(self._targets))
        self._rows = np.argsort(hashes, kind="stable")
        self._hashes = np.asarray(hashes)[self._rows]

    def __contains__(self, source: object) -> bool:
        return isinstance(source, str) and self.get(source) is not None

    def get(self, source: str) -> str | None:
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
