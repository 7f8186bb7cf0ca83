"""Telling a gain from chance: a paired test, an allowance for making many, and a table's marks."""

from collections.abc import Sequence
from decimal import ROUND_UP, Decimal
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from mtadapt.metrics import SIGNIFICANT, SMALLEST_P_SHOWN
from mtadapt.metrics.resampling import Scored, defined

Mark = Literal["better", "worse", ""]


class Gain(NamedTuple):
    value: float
    """The system's score less the baseline's."""
    ci: float
    """Half the width of the 95% interval. It excludes 0 whenever `p` is under 0.05."""
    p: float
    """Two-sided, and for this comparison alone."""


def paired_gain(baseline: Scored, system: Scored) -> Gain:
    """Test the difference between two translations of the same lines."""
    return mean_gain([(baseline, system)])


def mean_gain(pairs: Sequence[tuple[Scored, Scored]]) -> Gain:
    """Test the mean gain within pairs of a baseline and a system, all on the same lines.

    This is a t-test whose standard error comes from the paired bootstrap. Counting resamples
    instead would give no p under 0.001, and a large table needs smaller ones.
    """
    value = float(np.mean([system.score - baseline.score for baseline, system in pairs]))
    differs = np.any([baseline.statistics != system.statistics for baseline, system in pairs], 0)
    lines, differing = len(differs), int(differs.any(axis=1).sum())
    gains = np.mean([system.resamples - baseline.resamples for baseline, system in pairs], 0)
    error = float(defined(gains).std()) * sqrt(lines / max(lines - 1, 1))
    # Only the lines that differ are evidence, and for numbers or terms they may be a handful.
    degrees = max(differing - 1, 1)
    ci = error * float(stdtrit(degrees, 1 - SIGNIFICANT / 2))
    if not value:
        return Gain(value, ci, 1.0)
    p = 2 * float(stdtr(degrees, -abs(value) / error)) if error else 0.0
    # By chance alone, all those lines favour one side this often.
    return Gain(value, ci, max(p, 0.5 ** (differing - 1)))


def adjusted(p_values: Sequence[float]) -> list[float]:
    """Allow for the number of tests, by Holm's method. The result is in the order given.

    The chance that any test of equal systems gets an adjusted p under 0.05 is at most 5%.
    """
    order = np.argsort(p_values)
    stepped = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    result = np.empty(len(order))
    result[order] = np.maximum.accumulate(stepped).clip(max=1)
    return list(map(float, result))


def sacrebleu_p(baseline: Scored, system: Scored) -> float:
    """Give the p of `sacrebleu --paired-bs`, which papers quote. It counts one tail only."""
    # sacreBLEU counts only resamples that differ by more, so it finds a tie highly significant.
    if system.score == baseline.score:
        return 1.0
    differences = np.abs(defined(system.resamples - baseline.resamples))
    larger = np.sum(differences - differences.mean() > abs(system.score - baseline.score))
    return float(larger + 1) / (len(differences) + 1)


class Comparison(NamedTuple):
    pairs: Sequence[tuple[Scored, Scored]]
    """The baseline and the system, for each seed."""
    lower_is_better: bool = False
    decimals: int = 2
    """With which the table shows the gain and its interval."""


class Verdict(NamedTuple):
    gain: Gain
    p_adjusted: float
    mark: Mark


def verdicts(comparisons: Sequence[Comparison]) -> list[Verdict]:
    """Judge all of a table's comparisons together, so that chance marks at most 5% of tables."""
    gains = [_over_seeds(comparison.pairs) for comparison in comparisons]
    p_values = adjusted([gain.p for gain in gains])
    return [
        Verdict(gain, p, _mark(comparison, gain, p))
        for comparison, gain, p in zip(comparisons, gains, p_values, strict=True)
    ]


def shown_p(p: float) -> Decimal:
    """Round up, so that no p is shown as 0."""
    smallest = Decimal(SMALLEST_P_SHOWN)
    return max(Decimal(str(p)).quantize(smallest, ROUND_UP), smallest)


def _over_seeds(pairs: Sequence[tuple[Scored, Scored]]) -> Gain:
    """A gain must hold for every seed: `p` is the largest, or 1 if the seeds disagree."""
    mean = mean_gain(pairs)
    if len(pairs) == 1:
        return mean
    by_seed = [paired_gain(*pair) for pair in pairs]
    if len({gain.value > 0 for gain in by_seed}) > 1:
        return mean._replace(p=1.0)
    return mean._replace(p=max(gain.p for gain in [mean, *by_seed]))


def _mark(comparison: Comparison, gain: Gain, p_adjusted: float) -> Mark:
    """The figures must bear a mark out as they are shown, and not only before rounding."""
    size, ci = (round(figure, comparison.decimals) for figure in (abs(gain.value), gain.ci))
    if float(shown_p(p_adjusted)) >= SIGNIFICANT or size <= ci:
        return ""
    return "worse" if (gain.value > 0) == comparison.lower_is_better else "better"
