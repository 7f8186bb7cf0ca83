"""Telling a translation of a source from the translation of another sentence."""

from collections.abc import Sequence

import numpy as np

from mtadapt.encoding.framing import Pair
from mtadapt.learning.examples import Examples, Shown
from mtadapt.models.protocols import Floats, Model

# With T5 on software messages, right pairs have about 3, and swapped ones about 0.3.
_OF_SWAPPED_PAIRS, _MARGIN = 0.3, 0.9
_TO_CALIBRATE_ON = 20


def supports(model: Model, examples: Examples, sentences: Sequence[Shown]) -> Floats:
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


def least_support(model: Model, examples: Examples, dev: Sequence[Shown]) -> float:
    """Choose the support below which a pair is doubted, from a dev set's pairs and their swaps.

    A model that can hardly tell the two apart then doubts next to nothing.
    """
    right = dev[:_TO_CALIBRATE_ON]
    if len(right) < 2:
        return _OF_SWAPPED_PAIRS + _MARGIN
    swapped = [
        example._replace(pair=Pair(example.pair.source, other.pair.target))
        for example, other in zip(right, [*right[1:], right[0]], strict=True)
    ]
    of_right, of_swapped = (np.median(supports(model, examples, each)) for each in (right, swapped))
    return float(min(of_swapped + _MARGIN, of_right - _MARGIN))
