"""Putting a sentence's tags around the words that translate what they held."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtadapt.translator.markup.inline import Code, Piece, Role, partners
from mtadapt.translator.markup.sentences import Placed, Sentence
from mtadapt.translator.markup.superscripts import is_an_ending, place_of_raised
from mtadapt.translator.markup.word_alignment import Alignment, Range

_FOR_A_SPACE = (Role.WRAP, Role.BREAK)


class _Span(NamedTuple):
    opening: Code
    closing: Code
    part: Range
    inside: list["_Span | Placed"]


class Projection:
    """Spans may change places. A line's end may fall inside one. Other codes keep their order."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._whole = sentence, (0, len(sentence.text))
        self._partners = partners([code for _, code in sentence.codes])
        self._offsets = {code: offset for offset, code in sentence.codes}
        self._tree = self._nested(iter(sentence.codes), None)
        self._at_gap: dict[int, list[Code]] = defaultdict(list)
        self._wraps: dict[int, list[Code]] = defaultdict(list)
        self._sides: dict[Code, bool] = {}
        """Whether a span's code follows the space at its gap."""
        self.empty_spans: list[str] = []
        """The source's text of each span that was left no word."""
        self.is_by_position = False
        """Whether a code was placed without any evidence from the words."""

    def parts(self) -> list[Range]:
        """What the aligner must be asked about."""
        return list(dict.fromkeys(self._parts(self._tree, self._whole)))

    def pieces(self, alignment: Alignment) -> Iterator[Piece]:
        words, target, done = alignment.words, alignment.target, 0
        self.is_by_position = any(part not in alignment.evidence for part in self.parts())
        self._place(self._tree, self._whole, (0, len(words)), alignment)
        for gap, (start, end) in enumerate([*words, (len(target), len(target))]):
            codes = self._at_gap[gap]
            space = "" if any(code.role in _FOR_A_SPACE for code in codes) else target[done:start]
            before = next((n for n, code in enumerate(codes) if self._follows_space(code)), None)
            yield from codes[:before]
            yield from self._wraps[gap]
            yield "" if self._wraps[gap] else space
            yield from codes[len(codes) if before is None else before :]
            yield self._sentence.words.get(target[start:end], target[start:end])
            done = end

    def _nested(self, codes: Iterator[Placed], until: Code | None) -> list[_Span | Placed]:
        nodes: list[_Span | Placed] = []
        for placed in codes:
            if placed.code is until:
                break
            closing = self._partners.get(placed.code)
            text = self._sentence.text[placed.offset : self._offsets[closing]] if closing else ""
            if closing and text.strip():
                start = placed.offset + len(text) - len(text.lstrip())
                part = (start, start + len(text.strip()))
                nodes.append(_Span(placed.code, closing, part, self._nested(codes, closing)))
            else:
                nodes.append(placed)
        return nodes

    def _parts(self, nodes: Sequence[_Span | Placed], around: Range) -> Iterator[Range]:
        for node in nodes:
            if isinstance(node, _Span):
                yield from [node.part] if node.part != around else []
                yield from self._parts(node.inside, node.part)
            elif around[0] < node.offset < around[1] and node.code.role is not Role.WRAP:
                yield 0, node.offset

    def _place(
        self, nodes: Sequence[_Span | Placed], around: Range, gaps: Range, alignment: Alignment
    ) -> None:
        (first, last), spans, wraps = gaps, [], []
        for node in nodes:
            if isinstance(node, _Span):
                spans.append(node)
                continue
            if node.code.role is Role.WRAP and around[0] < node.offset < around[1]:
                wraps.append(node)
                continue
            gap = first if node.offset <= around[0] else last
            if around[0] < node.offset < around[1]:
                at_a_space = node.code.role in _FOR_A_SPACE
                gap = alignment.best_gap(node.offset, (first, last), at_a_space)
            self._place_spans(spans, around, (first, gap), alignment)
            self._at_gap[gap].append(node.code)
            first, spans = gap, []
        self._place_spans(spans, around, (first, last), alignment)
        first = gaps[0]
        for offset, code in wraps:
            first = alignment.best_gap(offset, (first, last), True)
            self._wraps[first].append(code)

    def _place_spans(
        self, spans: Sequence[_Span], around: Range, gaps: Range, alignment: Alignment
    ) -> None:
        """The surest span chooses first."""
        free = [gaps] if gaps[0] < gaps[1] else []
        chosen = {span.opening: gaps for span in spans if span.part == around}

        def known(span: _Span) -> Range | None:
            return (
                place_of_raised(span.part, alignment, free) if span.opening.may_be_raised else None
            )

        def best(span: _Span) -> tuple[float, Range]:
            if place := known(span):
                return math.inf, place
            scored = (alignment.best_span(span.part, run) for run in free)
            return max(scored, default=(0, (gaps[1], gaps[1])))

        for span in sorted((s for s in spans if s.part != around), key=best, reverse=True):
            chosen[span.opening] = start, end = best(span)[1]
            rest = (((first, min(last, start)), (max(first, end), last)) for first, last in free)
            free = [(first, last) for both in rest for first, last in both if first < last]
        for span in sorted(spans, key=lambda span: chosen[span.opening]):
            start, end = chosen[span.opening]
            # Not every language has an ending to raise.
            if start == end and not is_an_ending(self._sentence.text, span.part):
                self.empty_spans.append(self._sentence.text[slice(*span.part)])
            self._sides |= {span.opening: start < end, span.closing: False}
            self._at_gap[start].append(span.opening)
            self._place(span.inside, span.part, (start, end), alignment)
            self._at_gap[end].append(span.closing)

    def _follows_space(self, code: Code) -> bool:
        return self._sides.get(code, self._sentence.text[: self._offsets[code]][-1:].isspace())
