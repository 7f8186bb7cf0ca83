"""Scores and intervals for any metric that adds up over lines, as sacreBLEU makes them."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
SACREBLEU_SEED = 12345
# A product turns its draws into floats, which for all at once would take much memory.
_BATCHES = 20
Formula = Callable[[Any], float]
"""From the sums of the lines' statistics to a score."""


def ratio(totals: Any) -> float:
    """For a mean or a percentage. Where there is nothing to count, there is no score."""
    return float(totals[0] / totals[1]) if totals[1] else np.nan


class Scored:
    """One translation of a test set, under one metric."""

    def __init__(self, statistics: ArrayLike, formula: Formula = ratio) -> None:
        """`statistics` has a row for each line."""
        self.statistics, self._formula = np.asarray(statistics, np.float64), formula
        self.score = self.of(slice(None))

    def of(self, lines: slice | Sequence[int]) -> float:
        return self._formula(self.statistics[lines].sum(0).tolist())

    def each_line(self) -> list[float]:
        return list(map(self._formula, self.statistics.tolist()))

    @cached_property
    def resamples(self) -> NDArray[np.float64]:
        """The score in each of sacreBLEU's own draws."""
        batches = np.array_split(_times_drawn(len(self.statistics)), _BATCHES)
        totals = np.concatenate([batch @ self.statistics for batch in batches])
        return np.array(list(map(self._formula, totals.tolist())))

    def summary(self, name: str) -> dict[str, float | None]:
        """`_ci` is half the width of the 95% interval, and `_mean` the resamples' mean."""
        if np.isnan(self.score):
            return dict.fromkeys((name, f"{name}_mean", f"{name}_ci"))
        ordered = np.sort(defined(self.resamples))
        low = len(ordered) // 40
        half = float(ordered[-low - 1] - ordered[low]) / 2
        return {name: self.score, f"{name}_mean": float(ordered.mean()), f"{name}_ci": half}


def defined(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Leave out the resamples that have nothing to count."""
    return values[~np.isnan(values)]


@lru_cache(maxsize=2)
def _times_drawn(lines: int) -> NDArray[np.uint8]:
    """Shape: (resamples, lines). All systems get the same draws, which makes tests paired."""
    random = np.random.default_rng(SACREBLEU_SEED)
    draws = (random.choice(lines, lines) for _ in range(RESAMPLES))
    return np.array([np.bincount(drawn, minlength=lines).astype(np.uint8) for drawn in draws])
