"""Which of a table's comparisons get a mark. Every form of the table shows these verdicts."""

from collections.abc import Sequence
from decimal import ROUND_UP, Decimal
from typing import Literal, NamedTuple

from mtadapt.metrics import SIGNIFICANT, SMALLEST_P_SHOWN
from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.significance import Gain, adjusted, mean_gain, paired_gain

Mark = Literal["better", "worse", ""]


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
