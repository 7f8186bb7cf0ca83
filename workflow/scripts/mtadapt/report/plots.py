"""The geometry of the report's small pictures."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from mtadapt.report.presentation import Cell
from mtadapt.store.files import Json


class Scale(NamedTuple):
    low: float
    high: float

    def share(self, value: float) -> float:
        """From 0 to 1."""
        return (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5


def interval_scale(column: Sequence[Cell], with_zero: bool) -> Scale:
    ends = [float(c.text) + side * float(c.ci) for c in column if c.ci for side in (-1, 1)]
    if with_zero:
        ends.append(0)
    return Scale(min(ends, default=0), max(ends, default=0))


class Curve(NamedTuple):
    metric: str
    points: list[tuple[int, float]]
    selected: int | None
    x: Scale
    y: Scale

    @property
    def kept(self) -> float | None:
        """The score of the checkpoint that was kept. An average of checkpoints has none."""
        return next((value for step, value in self.points if step == self.selected), None)


def curves(bundles: Mapping[str, Json]) -> dict[str, Curve]:
    """Of the models that were trained here. Those of one metric share their scales."""
    found: dict[str, Curve] = {}
    for metric, title in (("bleu", "BLEU"), ("loss", "loss")):
        points = {
            name: [
                (check["step"], check[metric])
                for check in bundle.get("validations", [])
                if metric in check
            ]
            for name, bundle in bundles.items()
        }
        every = [point for curve in points.values() for point in curve]
        x, y = (Scale(0, max([1, *(point[axis] for point in every)])) for axis in (0, 1))
        found |= {
            name: Curve(title, curve, bundles[name].get("selected_update"), x, y)
            for name, curve in points.items()
            if curve
        }
    return found


class Savings(NamedTuple):
    """The edits that learning saves against the frozen system, summed along a test set."""

    totals: list[int]
    """Before the first line, and after each."""
    without_repeats: list[int]
    """The same, but for the lines that an earlier correction gave as an exact match."""
    repeats: int
    frozen_edits: int

    @property
    def x(self) -> Scale:
        return Scale(0, len(self.totals) - 1)

    @property
    def y(self) -> Scale:
        both = [*self.totals, *self.without_repeats]
        return Scale(min(both), max(both))


def savings(frozen: Sequence[int], learning: Sequence[int], repeats: Collection[int]) -> Savings:
    """Compare the edits that each line needs. `repeats` are numbers of lines, from 1."""
    saved = [theirs - ours for theirs, ours in zip(frozen, learning, strict=True)]
    by_the_model = (0 if line in repeats else edits for line, edits in enumerate(saved, 1))
    totals = (list(accumulate(edits, initial=0)) for edits in (saved, by_the_model))
    return Savings(next(totals), next(totals), len(repeats), sum(frozen))
