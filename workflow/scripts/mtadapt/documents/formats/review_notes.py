"""What a reviewer is told beside a translation, in PO and XLIFF alike."""

from collections.abc import Sequence

from mtadapt.documents.outcomes import Outcome
from mtadapt.formats.po import quoted
from mtadapt.translator.memory import LEAST_USEFUL_PERCENT


def reasons_in(outcomes: Sequence[Outcome]) -> list[str]:
    """One line for each thing to check in a message, whose plural forms have an outcome each."""
    reasons = dict.fromkeys(reason for outcome in outcomes for reason in outcome.reasons)
    return [f"to check: {reason}" for reason in reasons]


def nearest_in(outcomes: Sequence[Outcome]) -> list[str]:
    matches = dict.fromkeys(o.match for o in outcomes if o.match and not o.is_verbatim)
    return [
        f"nearest match, {percent}%: {quoted(source)} = {quoted(translation)}"
        for source, translation, percent in matches
        if percent >= LEAST_USEFUL_PERCENT
    ]


def confidence_in(outcomes: Sequence[Outcome]) -> str:
    if all(outcome.is_verbatim for outcome in outcomes):
        return "exact match"
    return f"confidence {min(outcome.confidence for outcome in outcomes):.0%}"
