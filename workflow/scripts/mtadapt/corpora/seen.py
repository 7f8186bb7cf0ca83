"""Which hashes have occurred, in 8 bytes each, and 16 for a moment as runs merge."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


class Seen:
    def __init__(self) -> None:
        self._runs: list[Hashes] = []
        """Each is sorted, and over twice as long as the next."""

    def holds(self, hashes: Sequence[int] | Hashes) -> NDArray[np.bool_]:
        wanted = np.asarray(hashes, np.uint64)
        found = np.zeros(len(wanted), bool)
        for run in self._runs:
            found |= run[np.searchsorted(run, wanted).clip(max=len(run) - 1)] == wanted
        return found

    def add(self, hashes: Sequence[int] | Hashes) -> NDArray[np.bool_]:
        """Tell, for each, whether this is its first occurrence."""
        distinct, first = np.unique(np.asarray(hashes, np.uint64), return_index=True)
        is_new = ~self.holds(distinct)
        if is_new.any():
            self._runs.append(distinct[is_new])
        while len(self._runs) > 1 and len(self._runs[-2]) <= 2 * len(self._runs[-1]):
            self._merge_last_two()
        is_first = np.zeros(len(hashes), bool)
        is_first[first[is_new]] = True
        return is_first

    def in_order(self) -> Hashes:
        while len(self._runs) > 1:
            self._merge_last_two()
        return self._runs[0] if self._runs else np.empty(0, np.uint64)

    def _merge_last_two(self) -> None:
        self._runs[-2:] = [np.concatenate(self._runs[-2:])]
        self._runs[-1].sort()
