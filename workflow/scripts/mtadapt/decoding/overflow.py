"""Noticing that a model's numbers do not fit in float16."""

import math
from collections.abc import Iterable, Sequence

from mtadapt.errors import UserError
from mtadapt.models.search import Hypothesis

OVERFLOWS = (
    "decode.precision: this model's numbers are too large for float16, and its translations "
    "would be garbage. Set bfloat16 or float32."
)


def refuse_overflow(beams: Iterable[Sequence[Hypothesis]]) -> None:
    """An overflow leaves a search without any hypothesis of a finite score."""
    if not all(beam and math.isfinite(beam[0].log_probability) for beam in beams):
        raise UserError(OVERFLOWS)
