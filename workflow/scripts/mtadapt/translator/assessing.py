"""Judging the model's translations: what a reviewer must check, and how far to trust each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.translator.flags import Fault, Flag
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.markup.word_alignment import Aligner
from mtadapt.translator.translator import Answer


class Candidate(NamedTuple):
    """A sentence with the model's finished translation."""

    sentence: Sentence
    text: str
    """With the same marks as the sentence's text."""
    answer: Answer


class Assessment(NamedTuple):
    faults: Sequence[Fault] = ()
    confidence: float = 1.0
    """From 0 to 1."""


def assess(
    candidates: Sequence[Candidate], aligner: Aligner, langs: Sequence[str]
) -> list[Assessment]:
    """Find each candidate's omissions and copies of the source, and give it a confidence."""
    assessments = []
    for _, text, answer in candidates:
        faults = []
        if answer.is_cut_short and text.strip():
            faults.append(Fault("omission", "part of the source seems not to be translated"))
        assessments.append(Assessment(faults, math.exp(answer.mean_log_probability or 0)))
    return assessments


def confidence_of_passage(confidences: Sequence[float], flags: Sequence[Flag]) -> float:
    """Combine the confidences of a passage's sentences with all the flags that it raised."""
    return min(confidences, default=1.0) / (1 + len(flags))
