"""From passages that translate each other to the sentence pairs that are safe."""

from collections.abc import Iterator, Sequence
from math import sqrt

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.text import LENGTH_VARIANCE, written_length

MOST_DEVIATIONS = 2.5
MOST_PASSAGE_RATIO = 2


def safe_pairs(source: Source, sides: Sequence[Sequence[str]], place: Segment) -> Iterator[Segment]:
    """`sides` has each language's sentences, and `place` all that they share.

    A passage is kept whole or not at all: beside a doubtful pair, others may be shifted.
    """
    if source.align:
        sentences = [[place._replace(texts=(text,)) for text in side] for side in sides]
        yield from one_after_the_other(source, sentences)
    elif fault := _fault(sides):
        source.left_out.add(fault, place.line, [place.document, *map(" ".join, sides)])
    else:
        yield from (place._replace(texts=texts) for texts in zip(*sides, strict=True))


def one_after_the_other(source: Source, sides: Sequence[Sequence[Segment]]) -> Iterator[Segment]:
    """For the aligner: each language's sentences, with the other side of each left empty."""
    first, second = sides
    if first and second:
        yield from (sentence._replace(texts=(*sentence.texts, "")) for sentence in first)
        yield from (sentence._replace(texts=("", *sentence.texts)) for sentence in second)
    elif only := first or second:
        texts = [only[0].document, *only[0].texts]
        source.left_out.add("passage_in_one_language", only[0].line, texts)


def _fault(sides: Sequence[Sequence[str]]) -> str | None:
    if len(sides) == 1 or not any(sides):
        return None
    if not all(sides):
        return "passage_in_one_language"
    if len(sides[0]) != len(sides[1]):
        return "passage_with_unequal_sentence_counts"
    first, second = (list(map(written_length, side)) for side in sides)
    ratio = sum(second) / sum(first)
    deviations = (
        abs(a * ratio - b) / sqrt(LENGTH_VARIANCE * (a + b) / 2)
        for a, b in zip(first, second, strict=True)
    )
    if max(ratio, 1 / ratio) > MOST_PASSAGE_RATIO or max(deviations) > MOST_DEVIATIONS:
        return "passage_with_unlike_lengths"
    return None
