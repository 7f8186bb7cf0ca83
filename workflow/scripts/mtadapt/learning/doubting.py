"""Telling a translation of a source from the translation of another sentence."""

from collections.abc import Sequence

import numpy as np

from mtadapt.learning.examples import Example, Examples
from mtadapt.models.protocols import Floats, Model

# With T5 on software messages, right pairs have about 3, and swapped ones about 0.3.
LEAST_SUPPORT, BELOW_THE_USUAL = 1.2, 1.0
_TO_CALIBRATE_ON = 20


def supports(model: Model, examples: Examples, sentences: Sequence[Example]) -> Floats:
    """Give how much likelier each target is after its source than after none, in nats a piece.

    Unlike the probability itself, this does not count against a translation in a new style.
    """
    if not sentences:
        return np.zeros(0, np.float32)
    with_sources, without = (
        model.log_probabilities(list(map(examples.pair, shown)))
        for shown in (sentences, map(examples.without_source, sentences))
    )
    return with_sources - without


def least_support(model: Model, examples: Examples, dev: Sequence[Example]) -> float:
    """Ask less of a weak model, which finds little support even for its dev set's right pairs."""
    if not dev:
        return LEAST_SUPPORT
    usual = float(np.median(supports(model, examples, dev[:_TO_CALIBRATE_ON])))
    return min(LEAST_SUPPORT, usual - BELOW_THE_USUAL)
