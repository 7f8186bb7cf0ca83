"""Linking the sentences of a short passage without a model, and only where that is safe.

A link is rated by its sides' lengths (Gale and Church 1993), and by the numbers and the
beginnings of words that they share (Simard, Foster and Isabelle 1992). Every chain of links through
the passage has a probability, and a link is kept only if nearly all of that passes through it.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import exp, inf, log, log1p, sqrt
from typing import NamedTuple

import regex

from mtadapt.words import written_length

# A translation's length varies by this much for each character.
LENGTH_VARIANCE = 6.8
MOST_SENTENCES = 100
MOST_DEVIATIONS, MOST_RATIO, MOST_JOINED_RATIO = 2.5, 2, 1.5
LEAST_PROBABILITY = 0.95
LEAST_SHARED_CLUES, LEAST_LINKED_SHARE = 0.2, 0.5
LONGEST_KEPT_WHOLE = 300
# How often a link takes so many sentences from each side
_SHAPES = {
    (1, 1): 0.8,
    **dict.fromkeys([(1, 2), (2, 1)], 0.06),
    **dict.fromkeys([(1, 0), (0, 1)], 0.02),
    **dict.fromkeys([(2, 2), (1, 3), (3, 1)], 0.01),
    **dict.fromkeys([(1, 4), (4, 1)], 0.002),
    **dict.fromkeys([(2, 3), (3, 2)], 0.0005),
}
_PER_CLUE, _PER_OMISSION = 2, 2
# Text in another script still has numbers, and names and abbreviations in Latin letters.
_CLUE = regex.compile(r"\d+|(?<!\p{Latin})\p{Latin}{4}")

Place = tuple[int, int]
"""How many sentences of each side lie before it."""


class Span(NamedTuple):
    """The sentences between two places, which translate each other."""

    start: Place
    end: Place

    @property
    def shape(self) -> tuple[int, int]:
        return self.end[0] - self.start[0], self.end[1] - self.start[1]

    def of(self, side: int) -> slice:
        return slice(self.start[side], self.end[side])


def deviations(first: float, second: float, ratio: float) -> float:
    """How far two lengths are from the `ratio` of the second side's to the first's."""
    return abs(first * ratio - second) / sqrt(LENGTH_VARIANCE * (first + second) / 2)


def safe_links(sides: Sequence[Sequence[str]]) -> list[Span]:
    """The links that are beyond doubt, or else one link for the whole of a short passage."""
    if max(map(len, sides)) > MOST_SENTENCES:
        return []
    passage = _Passage(sides)
    # Lengths alone would also link two texts that have nothing to do with each other.
    if passage.shared_clues >= LEAST_SHARED_CLUES:
        passage.fit_ratio(_probable_links(passage, 0.5))
        links = _probable_links(passage, LEAST_PROBABILITY)
        if passage.linked_share(links) >= LEAST_LINKED_SHARE:
            return links
    first, second = map(sum, passage.lengths)
    if max(first, second) <= LONGEST_KEPT_WHOLE and deviations(first, second, 1) <= 1:
        return [Span((0, 0), passage.end)]
    return []


class _Passage:
    def __init__(self, sides: Sequence[Sequence[str]]) -> None:
        self.end: Place = len(sides[0]), len(sides[1])
        self.lengths = [list(map(written_length, side)) for side in sides]
        # Halfway to 1, as a sentence that one side lacks distorts the passage's ratio.
        self._ratio = sqrt(sum(self.lengths[1]) / sum(self.lengths[0]))
        self._clues = [list(map(_clues, side)) for side in sides]
        first, second = (Counter(clue for clues in side for clue in clues) for side in self._clues)
        # A clue tells the less, the more sentences have it.
        self._weights = {clue: 1 / max(first[clue], second[clue]) for clue in first & second}
        self.shared_clues = len(self._weights) / max(min(len(first), len(second)), 1)

    def fit_ratio(self, links: Sequence[Span]) -> None:
        if links:
            first, second = map(sum, zip(*map(self._lengths_of, links), strict=True))
            self._ratio = second / first

    def spans(self) -> Iterator[Span]:
        """Each comes after all that end where it starts."""
        for row, column in product(range(self.end[0] + 1), range(self.end[1] + 1)):
            for rows, columns in _SHAPES:
                if row + rows <= self.end[0] and column + columns <= self.end[1]:
                    yield Span((row, column), (row + rows, column + columns))

    def rating(self, span: Span) -> float:
        """The logarithm of a link's odds."""
        if not all(span.shape):
            return log(_SHAPES[span.shape]) - _PER_OMISSION
        # Student's t with 9 degrees, as free translations stray further than a normal law allows.
        misfit = 5 * log1p(self._deviations(span) ** 2 / 9)
        return log(_SHAPES[span.shape]) - misfit + _PER_CLUE * self._shared(span)

    def is_sound(self, span: Span) -> bool:
        shorter, longer = sorted(self._lengths_of(span))
        # A joined link may have swallowed a sentence that has no translation.
        most_ratio = MOST_RATIO if span.shape == (1, 1) else MOST_JOINED_RATIO
        return longer <= most_ratio * shorter and self._deviations(span) <= MOST_DEVIATIONS

    def linked_share(self, links: Sequence[Span]) -> float:
        """Of the side that has the least in these links."""
        return min(
            sum(sum(lengths[link.of(side)]) for link in links) / sum(lengths)
            for side, lengths in enumerate(self.lengths)
        )

    def _lengths_of(self, span: Span) -> list[int]:
        return [sum(self.lengths[side][span.of(side)]) for side in (0, 1)]

    def _deviations(self, span: Span) -> float:
        first, second = self._lengths_of(span)
        return deviations(first, second, self._ratio)

    def _shared(self, span: Span) -> float:
        first, second = (set[str]().union(*self._clues[side][span.of(side)]) for side in (0, 1))
        return sum(self._weights[clue] for clue in sorted(first & second))


def _clues(sentence: str) -> set[str]:
    unaccented = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", sentence.lower()))
    return set(_CLUE.findall(unaccented))


def _probable_links(passage: _Passage, least_probability: float) -> list[Span]:
    """By the forward-backward algorithm."""
    ratings = {span: passage.rating(span) for span in passage.spans()}
    before, after = {(0, 0): 0.0}, {passage.end: 0.0}
    for span, rating in ratings.items():
        before[span.end] = _log_sum(before.get(span.end, -inf), before[span.start] + rating)
    for span, rating in reversed(ratings.items()):
        after[span.start] = _log_sum(after.get(span.start, -inf), after[span.end] + rating)
    least = before[passage.end] + log(least_probability)
    probable = (s for s in ratings if before[s.start] + ratings[s] + after[s.end] >= least)
    return list(filter(passage.is_sound, probable))


def _log_sum(first: float, second: float) -> float:
    return max(first, second) + log1p(exp(-abs(first - second)))
