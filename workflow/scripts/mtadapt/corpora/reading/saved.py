"""Reading a user's files as a memory, in which nothing is tidied."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from mtadapt.corpora.formats import corrections, po, tmx, xliff
from mtadapt.corpora.formats.names import OF_RECORDS, OF_ROWS
from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.formats.source import LeftOut, Source
from mtadapt.corpora.reading.archives import unpacked
from mtadapt.corpora.reading.importing import import_segments

OF_TOOLS = {
    "po": po.saved_pairs,
    "tmx": tmx.saved_pairs,
    "xliff": xliff.saved_pairs,
    "corrections": corrections.saved_pairs,
}
"""The readers of the formats that have contexts, plurals or inline codes."""
WITH_MORE_THAN_LINES = (*OF_TOOLS, *OF_ROWS, *OF_RECORDS)


class SavedFiles(BaseModel):
    """The files of a corpus, and how they are read."""

    options: ReadingOptions
    parts: list[list[str]]
    """Each is one file, or a file for each language."""
    member: dict[str, str]

    def pairs(self, langs: Sequence[str]) -> Iterator[SavedPair]:
        empty = Source(paths=[], ids=None, alignment=None, left_out=LeftOut(), **dict(self.options))
        with tempfile.TemporaryDirectory() as scratch:
            sources = (
                source
                for paths in self.parts
                for source in unpacked(empty.of(list(map(Path, paths))), self.member, Path(scratch))
            )
            if empty.format in OF_TOOLS:
                for source in sources:
                    yield from saved_pairs(source, langs)
                return
            first, second = map(empty.langs.index, langs)
            for texts, *_ in import_segments(s.of(s.paths, keeps_lines=True) for s in sources):
                yield SavedPair(texts[first], texts[second])


def saved_pairs(source: Source, langs: Sequence[str]) -> list[SavedPair]:
    """Read one file of a translation tool, from the first of `langs` into the second.

    In a file that has contexts, to have none is a context too.
    """
    pairs = list(OF_TOOLS[source.format](source, langs))
    if any(pair.context for pair in pairs):
        return [pair if pair.context else pair._replace(context="") for pair in pairs]
    return pairs
