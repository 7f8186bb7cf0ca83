"""The geometry of the report's small pictures."""

from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.report.presentation import Cell
from mtadapt.store.files import Json


class Scale(NamedTuple):
    low: float
    high: float

    def share(self, value: float) -> float:
        """From 0 to 1."""
        return (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5


def interval_scale(column: Sequence[Cell]) -> Scale:
    ends = [float(c.text) + side * float(c.ci) for c in column if c.ci for side in (-1, 1)]
    return Scale(min(ends, default=0), max(ends, default=0))


def curve(bundle: Json) -> Json | None:
    """None for a model that was not trained here."""
    if not (validations := bundle.get("validations")):
        return None
    metric = "bleu" if "bleu" in validations[0] else "loss"
    points = [(validation["step"], validation[metric]) for validation in validations]
    values = [value for _, value in points]
    return {
        "metric": metric.replace("bleu", "BLEU"),
        "points": points,
        "x": Scale(0, points[-1][0]),
        "y": Scale(min(values), max(values)),
        "selected": bundle.get("selected_update"),
    }
