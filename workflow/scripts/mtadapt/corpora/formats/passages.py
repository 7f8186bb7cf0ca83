"""From passages that translate each other to the sentence pairs that are safe."""

from collections.abc import Iterator, Sequence

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.by_length import (
    MOST_DEVIATIONS,
    MOST_RATIO,
    Span,
    deviations,
    safe_links,
)
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.running_text import label_inline_headings
from mtadapt.languages import space_between_sentences
from mtadapt.words import written_length


def safe_pairs(source: Source, sides: Sequence[Sequence[str]], place: Segment) -> Iterator[Segment]:
    """`sides` has each language's sentences, and `place` all that they share."""
    if source.align:
        sentences = [[place._replace(texts=(text,)) for text in side] for side in sides]
        yield from one_after_the_other(source, sentences)
        return
    fault = _fault(sides)
    if not fault:
        yield from (place._replace(texts=texts) for texts in zip(*sides, strict=True))
    elif all(sides) and (links := safe_links(sides)):
        yield from _linked(source, sides, links, place)
    else:
        source.left_out.add(fault, place.line, [place.document, *map(" ".join, sides)])


def one_after_the_other(source: Source, sides: Sequence[Sequence[Segment]]) -> Iterator[Segment]:
    """For the aligner: each language's sentences, with the other side of each left empty."""
    first, second = sides
    if first and second:
        yield from (sentence._replace(texts=(*sentence.texts, "")) for sentence in first)
        yield from (sentence._replace(texts=("", *sentence.texts)) for sentence in second)
    elif only := first or second:
        texts = [only[0].document, *only[0].texts]
        source.left_out.add("passage_in_one_language", only[0].line, texts)


def _linked(
    source: Source, sides: Sequence[Sequence[str]], links: Sequence[Span], place: Segment
) -> Iterator[Segment]:
    end = len(sides[0]), len(sides[1])
    done = 0, 0
    for link in links:
        opened = _leave_out(source, sides, Span(done, link.start), place)
        texts = (
            space_between_sentences(lang).join(sides[side][link.of(side)])
            for side, lang in enumerate(source.langs)
        )
        yield place._replace(texts=tuple(texts), section=opened)
        done = link.end
    _leave_out(source, sides, Span(done, end), place)


def _leave_out(source: Source, sides: Sequence[Sequence[str]], gap: Span, place: Segment) -> str:
    """Gives the next pair's section, which a heading that is left out still opens."""
    for side, sentences in enumerate(sides):
        for sentence in sentences[gap.of(side)]:
            source.left_out.add("unmatched_sentence", place.line, [place.document, sentence])
            if source.inline_headings:
                place = label_inline_headings(place._replace(texts=(sentence,)))
    return place.section


def _fault(sides: Sequence[Sequence[str]]) -> str | None:
    """Why the sentences cannot simply be paired in order."""
    if len(sides) == 1 or not any(sides):
        return None
    if not all(sides):
        return "passage_in_one_language"
    if len(sides[0]) != len(sides[1]):
        return "passage_with_unequal_sentence_counts"
    first, second = (list(map(written_length, side)) for side in sides)
    ratio = sum(second) / sum(first)
    furthest = max(deviations(a, b, ratio) for a, b in zip(first, second, strict=True))
    if max(ratio, 1 / ratio) > MOST_RATIO or furthest > MOST_DEVIATIONS:
        return "passage_with_unlike_lengths"
    return None
