"""Choosing among hypotheses that start with a forced prefix.

Both engines count the prefix in the length penalty and the length limit. Here it counts in neither.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Hypothesis(NamedTuple):
    ids: list[int]
    """With the prefix, and without EOS."""
    log_probability: float
    """Of what follows the prefix."""


def best_continuation(
    hypotheses: Iterable[Hypothesis], prefix: Sequence[int], length_penalty: float, max_length: int
) -> list[int]:
    start = len(prefix)

    def score(hypothesis: Hypothesis) -> float:
        return float(
            hypothesis.log_probability / (len(hypothesis.ids) - start + 1) ** length_penalty
        )

    # A beam wider than the choices at hand is filled with junk.
    intact = (hypothesis for hypothesis in hypotheses if hypothesis.ids[:start] == list(prefix))
    return max(intact, key=score).ids[start : start + max_length]
