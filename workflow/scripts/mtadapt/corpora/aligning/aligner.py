"""Which links are worth making. docs/alignment.md explains the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.aligning.search import Band, Link, best_links
from mtadapt.corpora.aligning.sides import Side
from mtadapt.corpora.embeddings import Floats, unit
from mtadapt.corpora.formats.by_length import LENGTH_VARIANCE

LONGEST_SPAN = 5
SHAPES = [
    (m, n)
    for m in range(1, LONGEST_SPAN + 1)
    for n in range(1, LONGEST_SPAN + 1)
    if m + n <= LONGEST_SPAN + 2
]
LEAST_SIMILARITY = 0.3
# What a link gains beside its similarity: for each matched token, for each sentence that both
# sides have beyond the first, and for lengths that do not fit.
PER_MATCH, PER_CROSSING, PER_MISFIT = 0.2, 0.05, -0.1
SEARCHED_WHOLE, RADIUS = 100, 10
SENTENCES_AROUND = 4
# Documents translate each other if so much of the shorter one is in links that are so similar.
SURE_SIMILARITY, LEAST_SURE_SHARE = 0.65, 0.25

_FIRSTS, _SECONDS = np.array(SHAPES).T - 1


def align(first: Side, second: Side) -> list[Link]:
    """Link the sentences of two documents roughly, and then again with their tokens' matches."""
    size = (len(first), len(second))
    rough = best_links(_band(first.vectors, second.vectors), SHAPES, _Gains(first, second))
    linked = [link for link in rough if all(link)]
    ratio = (_length(second, linked, 1) + 100) / (_length(first, linked, 0) + 100)
    gains = _Gains(first, second, ratio, _token_matches(first, second, rough))
    return best_links(Band.around(rough, size, LONGEST_SPAN), SHAPES, gains)


def similarity(first: Side, second: Side, link: Link) -> float:
    return float(first.joined(link.first) @ second.joined(link.second))


def are_translations(first: Side, second: Side, links: Sequence[Link]) -> bool:
    linked = filter(all, links)
    sure = [link for link in linked if similarity(first, second, link) >= SURE_SIMILARITY]
    shares = (_length(side, sure, n) / side.lengths.sum() for n, side in enumerate((first, second)))
    return bool(max(shares) >= LEAST_SURE_SHARE)


def _length(side: Side, links: Sequence[Link], which: int) -> float:
    return float(sum(side.lengths[link[which]].sum() for link in links))


def _band(first: Floats, second: Floats) -> Band:
    """Around the alignment of documents half as long, so that the time is linear (Vecalign)."""
    size = (len(first), len(second))
    if min(size) <= SEARCHED_WHOLE:
        return Band.whole(*size)
    first, second = _halved(first), _halved(second)
    links = best_links(_band(first, second), [(1, 1)], partial(_cosines, first, second))
    return Band.around(links, size, RADIUS, scale=2)


def _halved(vectors: Floats) -> Floats:
    """Less what all sentences share, which sums would otherwise come to consist of."""
    sums = np.add.reduceat(vectors, range(0, len(vectors), 2))
    return unit(sums - sums.mean(0))


def _cosines(first: Floats, second: Floats, rows: range, columns: range) -> Floats:
    return (first[np.subtract(rows, 1)] @ second[np.subtract(columns, 1)].T)[None]


@dataclass(frozen=True)
class _Gains:
    first: Side
    second: Side
    ratio: float = 1
    """Of the second language's lengths to the first's."""
    matches: NDArray[np.int64] | None = None

    def __call__(self, rows: range, columns: range) -> Floats:
        ours, theirs = _Spans(self.first, rows), _Spans(self.second, columns)
        cosines = np.stack([ours.vectors[m - 1] @ theirs.vectors[n - 1].T for m, n in SHAPES])
        a, b = ours.lengths[_FIRSTS, :, None], theirs.lengths[_SECONDS, None] / self.ratio
        misfit = np.log1p((a - b) ** 2 / (2 * LENGTH_VARIANCE * (a + b)))
        crossings = np.minimum(_FIRSTS, _SECONDS)[:, None, None]
        gains = cosines - LEAST_SIMILARITY + PER_CROSSING * crossings + PER_MISFIT * misfit
        if self.matches is not None:
            gains += PER_MATCH * _counts(self.matches, rows, columns)
        may_link = ours.may_join[_FIRSTS, :, None] & theirs.may_join[_SECONDS, None]
        return np.where(may_link & (cosines >= LEAST_SIMILARITY), gains, -np.inf)


class _Spans:
    """The runs of sentences with these ends, by their number of sentences and their end."""

    def __init__(self, side: Side, ends: range) -> None:
        numbers = (np.array(ends) - np.arange(1, LONGEST_SPAN + 1)[:, None]).clip(0)
        lengths = side.lengths[numbers]
        self.vectors = unit((np.sqrt(lengths)[..., None] * side.vectors[numbers]).cumsum(0))
        self.lengths = lengths.cumsum(0)
        self.may_join = side.headings[numbers].cumsum(0) == 0
        self.may_join[0] = True


def _counts(matches: NDArray[np.int64], rows: range, columns: range) -> Floats:
    """How many matches lie inside each link."""
    corner = np.array([rows.start, columns.start]) - LONGEST_SPAN - 1
    sums = np.zeros((len(rows) + LONGEST_SPAN, len(columns) + LONGEST_SPAN), np.float32)
    near = matches[slice(*matches[:, 0].searchsorted([corner[0], rows[-1]]))] - corner
    np.add.at(sums, tuple(near[(near[:, 1] >= 0) & (near[:, 1] < sums.shape[1])].T), 1)
    sums = sums.cumsum(0).cumsum(1)

    def before(up: int, left: int) -> Floats:
        return sums[LONGEST_SPAN - up :, LONGEST_SPAN - left :][: len(rows), : len(columns)]

    return np.stack([before(0, 0) - before(m, 0) - before(0, n) + before(m, n) for m, n in SHAPES])


def _token_matches(first: Side, second: Side, links: Sequence[Link]) -> NDArray[np.int64]:
    """Match tokens that are each other's nearest, which shows where a sentence's words went.

    Gives the two sentences of each match near these links, in the first side's order.
    """
    forth = _nearest(first, second, links)
    back = _nearest(second, first, [Link(link.second, link.first) for link in links])
    mutual = np.flatnonzero(back[forth] == np.arange(len(forth)))
    sides = ((first, mutual), (second, forth[mutual]))
    sentences = [side.token_starts().searchsorted(tokens, "right") - 1 for side, tokens in sides]
    return np.column_stack(sentences)


def _nearest(side: Side, other: Side, links: Sequence[Link]) -> NDArray[np.int64]:
    """For each token, the number of its nearest on the other side."""
    found, starts = [], other.token_starts()
    for ours, theirs in links:
        if ours:
            window = range(max(theirs.start - SENTENCES_AROUND, 0), theirs.stop + SENTENCES_AROUND)
            similarities = side.tokens(ours) @ other.tokens(window).T
            found.append(starts[window.start] + similarities.argmax(1))
    return np.concatenate(found)
