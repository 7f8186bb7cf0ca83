"""A sentence per line. One blank line ends a section, two end a document.

A section's first line is its heading.
"""

import logging
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Readable
from mtadapt.corpora.reading.headings import looks_like_heading

log = logging.getLogger(__name__)


class _Line(NamedTuple):
    text: str
    number: int
    document: int
    opens: int
    """The size of the block that this line opens, or 0 inside a block."""


def read(source: Source) -> Iterator[Segment]:
    """Pair the lines of text in order. The first language gives the structure."""
    sides = [_text_lines(source, path) for path in source.paths]
    current = [next(side, None) for side in sides]
    disagreements = []
    while any(current):
        lines = [line for line in current if line]
        if len(lines) < len(sides):
            counts = [sum(1 for _ in _text_lines(source, path)) for path in source.paths]
            raise source.unequal_sides(counts, "lines of text")
        first = lines[0]
        taken = _sides_to_take(lines)
        if len({bool(line.opens) for line in lines}) > 1:
            disagreements.append(first.number)
        texts = tuple(line.text if side in taken else "" for side, line in enumerate(lines))
        yield Segment(texts, first.number, f"{UNNAMED}{first.document}", heading=first.opens > 0)
        for side in taken:
            current[side] = next(sides[side], None)
    if disagreements:
        log.warning(
            f"{source.paths[0]}, lines {disagreements[0]} to {disagreements[-1]}: the two sides' "
            "blank lines disagree, so these lines may be misaligned. They are kept as they are."
        )


def _sides_to_take(lines: list[_Line]) -> list[int]:
    """Take a line from every side, unless just one side has a heading here."""
    headed = [side for side, line in enumerate(lines) if looks_like_heading(line.text)]
    if len(lines) == 2 and len(headed) == 1:
        with_heading, without = lines[headed[0]], lines[1 - headed[0]]
        if without.opens and with_heading.opens == without.opens + 1:
            return headed
    return list(range(len(lines)))


def _text_lines(source: Source, path: Readable) -> Iterator[_Line]:
    document = 1
    numbered = enumerate(source.lines(path), 1)
    for is_text, run in groupby(numbered, key=lambda item: bool(item[1].strip())):
        block = list(run)
        if not is_text:
            document += len(block) > 1
            continue
        for position, (number, text) in enumerate(block):
            yield _Line(text, number, document, 0 if position else len(block))
