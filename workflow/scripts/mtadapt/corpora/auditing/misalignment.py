"""Finding runs of lines whose translations stand a line or two away."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.text import exact_hash
from mtadapt.words import written_length

SHIFTS = (1, -1, 2, -2)
LEAST_EVIDENCE = 15
"""How much likelier a shift must make a run, as a natural logarithm."""
LEAST_LINES = 3
_LEAST_EVIDENCE_TO_EXTEND = 5
# The spread of the log ratio of two lengths: for translations, and for unrelated lines.
_CLOSE, _LOOSE = 0.12, 0.7
_SHARE_OF_FREE_TRANSLATIONS = 0.1
_SAME_NUMBERS, _OTHER_NUMBERS = 2.5, -1.0
_DIGIT = re.compile(r"\d")

Floats = NDArray[np.float64]


class Run(NamedTuple):
    first: int
    last: int
    shift: int
    """Line i of the first side matches line i + shift of the second, in most of the run."""
    evidence: float


def shifted_runs(first: Sequence[str], second: Sequence[str]) -> list[Run]:
    """Judged by lengths and numbers alone, so in any language."""
    lengths = [np.array(list(map(written_length, side))) + 10.0 for side in (first, second)]
    digits = [np.array(list(map(_digits, side)), np.uint64) for side in (first, second)]
    usual = np.median(np.log(lengths[1] / lengths[0]))

    def fit(shift: int) -> Floats:
        ratios = np.log(np.roll(lengths[1], -shift) / lengths[0]) - usual
        spread = np.sqrt(_CLOSE**2 + 1 / lengths[0])
        odds = _LOOSE / spread * np.exp((ratios / _LOOSE) ** 2 / 2 - (ratios / spread) ** 2 / 2)
        by_length = np.log(_SHARE_OF_FREE_TRANSLATIONS + (1 - _SHARE_OF_FREE_TRANSLATIONS) * odds)
        is_same = digits[0] == np.roll(digits[1], -shift)
        return np.asarray(
            by_length + np.where(is_same, _SAME_NUMBERS * (digits[0] > 0), _OTHER_NUMBERS)
        )

    in_place = fit(0)
    candidates = [run for shift in SHIFTS for run in runs_of_gain(fit(shift) - in_place, shift)]
    chosen: list[Run] = []
    for run in sorted(candidates, key=lambda run: -run.evidence):
        if all(run.last < other.first or other.last < run.first for other in chosen):
            chosen.append(_extended(run, -in_place, chosen))
    return sorted(chosen)


def _extended(run: Run, wrongness: Floats, others: Sequence[Run]) -> Run:
    """Over the pairs on either side that look wrong too, as a shift can change within a range."""
    start = max((other.last + 1 for other in others if other.last < run.first), default=0)
    end = min((other.first for other in others if other.first > run.last), default=len(wrongness))
    before, after = wrongness[start : run.first][::-1], wrongness[run.last + 1 : end]
    return run._replace(first=run.first - _reach(before), last=run.last + _reach(after))


def _reach(gains: Floats) -> int:
    """How many lines lead to the peak of the running gain, before a long fall."""
    totals = np.cumsum(np.concatenate([[0], gains]))
    fallen = np.flatnonzero(np.maximum.accumulate(totals) - totals >= LEAST_EVIDENCE)
    peak = int(totals[: fallen[0] if len(fallen) else None].argmax())
    return peak if totals[peak] >= _LEAST_EVIDENCE_TO_EXTEND else 0


def runs_of_gain(gains: Floats, shift: int = 0) -> Iterator[Run]:
    """Each starts where the running gain was last at its lowest, and ends at its peak."""
    totals = np.cumsum(np.concatenate([[0], gains]))
    rise = totals - np.minimum.accumulate(totals)
    lows = np.append(np.flatnonzero(rise == 0), len(rise))
    for stretch in np.unique(np.searchsorted(lows, np.flatnonzero(rise >= LEAST_EVIDENCE))):
        start, end = lows[stretch - 1], lows[stretch]
        while start < end:
            since = totals[start:end] - np.minimum.accumulate(totals[start:end])
            peaks = np.maximum.accumulate(since)
            # A long fall ends a run, or two that are far apart would be one.
            fallen = np.flatnonzero(peaks - since >= LEAST_EVIDENCE)
            stop = fallen[0] if len(fallen) else len(since)
            peak = int(since[:stop].argmax())
            low = int(totals[start : start + peak + 1].argmin())
            if since[peak] >= LEAST_EVIDENCE and peak - low >= LEAST_LINES:
                yield Run(int(start + low), int(start + peak - 1), shift, float(since[peak]))
            start += stop


def _digits(text: str) -> int:
    """In any order and grouping. 0 if there is none."""
    digits = _DIGIT.findall(text)
    return exact_hash(sorted(str(int(digit)) for digit in digits)) if digits else 0
