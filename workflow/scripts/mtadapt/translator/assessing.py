"""Judging the model's translations: what a reviewer must check, and how far to trust each.

A confidence falls as doubt grows. Doubt is in nats, and adds up over a passage as edits do.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from textwrap import shorten
from typing import NamedTuple

from mtadapt.corpora.identifiers import LangidIdentifier
from mtadapt.corpora.language_filter import LanguageFilter
from mtadapt.languages import name_in_english
from mtadapt.translator.copies import copied_words
from mtadapt.translator.flags import Fault, Flag
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.origins import Match
from mtadapt.translator.translator import Answer
from mtadapt.words import count_words

# These two were chosen on PostgreSQL's dev set.
_FOR_A_WORD, _LIFTED_BY_A_MATCH = 0.1, 0.6
_FOR_A_COPY, _FOR_A_FLAG, _DOUBT_AT_ONE_HALF = 2.0, 5.0, 5.0
_LONGEST_DETAIL = 80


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
    candidates: Sequence[Candidate], langs: Sequence[str], is_prompted: bool = False
) -> list[Assessment]:
    """Find each candidate's omissions and copies of the source, and give it a confidence.

    A model that `is_prompted` may also decline, or answer in any language that it knows.
    """
    faults = [list(_faults(candidate, langs)) for candidate in candidates]
    if is_prompted and candidates:
        sources = [MARK.sub(" ", candidate.sentence.text) for candidate in candidates]
        texts = [MARK.sub(" ", candidate.text) for candidate in candidates]
        wrong = _language_filter(*langs).wrong_languages([sources, texts])
        for found, wrong_sides in zip(faults, wrong, strict=True):
            if langs[1] in wrong_sides and not any(f.kind == "untranslated" for f in found):
                found.append(Fault("language", f"it should be in {name_in_english(langs[1])}"))
    return [
        Assessment(found, _confidence(_doubt(candidate, langs[1])))
        for candidate, found in zip(candidates, faults, strict=True)
    ]


def confidence_of_passage(
    confidences: Sequence[float], flags: Sequence[Flag], match: Match | None = None
) -> float:
    """Combine the confidences of a passage's sentences with its flags and its nearest match."""
    doubt = sum(_DOUBT_AT_ONE_HALF * (1 / confidence - 1) for confidence in confidences)
    if match:
        doubt *= 1 - _LIFTED_BY_A_MATCH * match.percent / 100
    return _confidence(doubt + _FOR_A_FLAG * len(flags))


def _faults(candidate: Candidate, langs: Sequence[str]) -> Iterator[Fault]:
    sentence, text, answer = candidate
    if answer.refusal:
        yield Fault("refusal", shorten(answer.refusal, _LONGEST_DETAIL, placeholder="…"))
    if answer.is_cut_short and text.strip():
        yield Fault("omission", "the translation is too short, or breaks off")
    elif answer.left_out:
        yield Fault("omission", f"nothing translates '{answer.left_out}'")
    if copied := copied_words(sentence.text, text, langs):
        yield Fault("untranslated", shorten(copied, _LONGEST_DETAIL, placeholder="…"))


@cache
def _language_filter(source: str, target: str) -> LanguageFilter:
    return LanguageFilter(LangidIdentifier(), (source, target))


def _doubt(candidate: Candidate, lang: str) -> float:
    """A model is sure of a copy, even of a label such as `Exit` that is too short to flag."""
    sentence, text, answer = candidate
    doubt = max(-answer.log_probability, 0) + _FOR_A_WORD * count_words(text, lang)
    return doubt + (_FOR_A_COPY if text == sentence.text else 0)


def _confidence(doubt: float) -> float:
    return 1 / (1 + doubt / _DOUBT_AT_ONE_HALF)
