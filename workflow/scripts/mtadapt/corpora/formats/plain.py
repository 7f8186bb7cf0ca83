"""A file per language, with a segment on each line."""

from collections.abc import Iterator
from itertools import zip_longest

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source


def read(source: Source) -> Iterator[Segment]:
    rows = zip_longest(*map(source.lines, source.paths))
    for number, texts in enumerate(rows, 1):
        if None not in texts:
            yield Segment(texts, number)
        # Blank lines after the end of the other side shift nothing.
        elif any(text and text.strip() for text in texts):
            counts = [sum(1 for _ in source.lines(path)) for path in source.paths]
            raise source.unequal_sides(counts, "lines")
