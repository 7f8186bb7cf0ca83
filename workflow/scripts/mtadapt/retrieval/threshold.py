"""Choosing, on a dev set, the similarity from which a neighbour primes a line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.encoding.pairs import NO_ROW
from mtadapt.metrics import SIGNIFICANT
from mtadapt.metrics.resampling import Formula, Scored
from mtadapt.metrics.significance import adjusted, paired_gain
from mtadapt.retrieval.neighbours import Hits, rows_from

# Thresholds are tried at these shares of the neighbours, as each retriever has a scale of its own.
QUANTILES = np.arange(0, 1, 0.05)


class Trial(NamedTuple):
    min_sim: float | None
    """None primes no line."""
    lines_primed: int
    bleu: float
    p: float | None = None
    """Against priming no line, allowing for the number of thresholds."""


def choose(
    hits: Hits, statistics: NDArray[np.float64], formula: Formula
) -> tuple[Trial, list[Trial]]:
    """Take the best threshold whose gain is more than chance, or else none. Give all tried too.

    `statistics[n]` scores each line as translated with its `n` nearest neighbours, from 0 to `m`.
    """
    unprimed, hits = Scored(statistics[0], formula), hits[:, : len(statistics) - 1]
    trials, p_values = [], []
    for min_sim in _thresholds(hits):
        neighbours = (rows_from(hits, min_sim) != NO_ROW).sum(axis=1)
        mixed = Scored(statistics[neighbours, np.arange(len(hits))], formula)
        trials.append(Trial(min_sim, int(np.count_nonzero(neighbours)), mixed.score))
        p_values.append(paired_gain(unprimed, mixed).p)
    trials = [trial._replace(p=p) for trial, p in zip(trials, adjusted(p_values), strict=True)]
    never = Trial(None, 0, unprimed.score)
    significant = [trial for trial in trials if trial.p is not None and trial.p < SIGNIFICANT]
    return max([never, *significant], key=lambda trial: trial.bleu), [never, *trials]


def _thresholds(hits: Hits) -> list[float]:
    """From the highest down."""
    found = hits["similarity"][hits["row"] != NO_ROW].astype(float)
    if not len(found):
        return []
    edges = np.floor(np.quantile(found, QUANTILES) * 1000) / 1000
    return list(map(float, np.unique(edges)[::-1]))
