"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.tags import Tagging
from mtadapt.nmt.settings import MOST_SOURCE_PIECES, Search

LINES_AT_ONCE = 2048
LENGTH_STEP = 16


class Engine(Protocol):
    name: str

    def translate(
        self, sources: Sequence[Sequence[int]], search: Search, max_length: int
    ) -> list[list[int]]: ...


class Translator:
    def __init__(self, engine: Engine, subwords: Subwords, search: Search) -> None:
        self.engine = engine
        self._subwords = subwords
        self._search = search
        self.lines_cut = 0
        """How many lines were too long, and were translated in parts."""

    def translate(
        self, lines: Sequence[str], tagging: Tagging, sections: Sequence[str] | None = None
    ) -> list[str]:
        """Line i answers line i. An empty line gives an empty line."""
        owners, sources = [], []
        for number, ids in enumerate(self._subwords.encode([one_line(line) for line in lines])):
            tags = self._subwords.slot_ids(tagging.slots(sections[number] if sections else "US"))
            self.lines_cut += len(ids) > MOST_SOURCE_PIECES
            for part in self._cut(ids):
                owners.append(number)
                sources.append(tags + part)
        parts: list[list[str]] = [[] for _ in lines]
        for number, ids in zip(owners, self._search_by_length(sources), strict=True):
            parts[number].append(self._subwords.decode(ids))
        # Byte pieces can spell a line break.
        return [one_line(" ".join(texts).replace("\0", "")) for texts in parts]

    def translate_segments(
        self, segments: Iterable[Segment], tagging: Tagging, section: str | None = None
    ) -> Iterator[tuple[Segment, str]]:
        """Stream each segment with its translation. `section` overrides the segments' own."""
        for batch in batched(segments, LINES_AT_ONCE):
            lines = [segment.texts[0] for segment in batch]
            sections = [section or segment.section for segment in batch]
            yield from zip(batch, self.translate(lines, tagging, sections), strict=True)

    def _cut(self, ids: list[int]) -> Iterator[list[int]]:
        start = 0
        while len(ids) - start > MOST_SOURCE_PIECES:
            limit = start + MOST_SOURCE_PIECES
            word_starts = (i for i in range(limit, start, -1) if self._subwords.starts_word(ids[i]))
            end = next(word_starts, limit)
            yield ids[start:end]
            start = end
        if ids:
            yield ids[start:]

    def _search_by_length(self, sources: list[list[int]]) -> list[list[int]]:
        """Group by length, so that a line's output limit does not depend on its neighbours."""
        groups = defaultdict(list)
        for position, source in enumerate(sources):
            groups[len(source) // LENGTH_STEP].append(position)
        outputs: dict[int, list[int]] = {}
        for group, positions in groups.items():
            max_length = 2 * (group + 1) * LENGTH_STEP + 10
            found = self.engine.translate([sources[p] for p in positions], self._search, max_length)
            outputs.update(zip(positions, found, strict=True))
        return [outputs[position] for position in range(len(sources))]
