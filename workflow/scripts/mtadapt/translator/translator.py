"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple, Protocol

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.encoding.pairs import Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.nmt.settings import (
    MOST_PREFIX_PIECES,
    MOST_SOURCE_PIECES,
    MOST_TRAINING_PIECES,
    Search,
)

LINES_AT_ONCE = 2048
LENGTH_STEP = 16
NO_PRIME = Pair([], [])


class Engine(Protocol):
    name: str
    is_int8: bool

    def translate_within(
        self, sources: Sequence[Sequence[int]], search: Search, limits: Sequence[int]
    ) -> list[list[int]]: ...

    def continue_prefixes(
        self,
        sources: Sequence[Sequence[int]],
        prefixes: Sequence[Sequence[int]],
        search: Search,
        max_length: int,
    ) -> list[list[int]]: ...


class Answer(NamedTuple):
    text: str
    primed: bool


class _Request(NamedTuple):
    line: int
    source: list[int]
    prime: Pair


class Translator:
    def __init__(
        self, engine: Engine, vocabulary: Vocabulary, langs: Sequence[str], search: Search
    ) -> None:
        self.engine = engine
        self.vocabulary = vocabulary
        self._source, self._target = langs
        self._reader, self._writer = vocabulary[self._source], vocabulary[self._target]
        self._search = search
        self.lines_cut = 0
        """How many lines were too long, and were translated in parts."""
        self.primes_too_long = 0
        self.empty_continuations = 0

    def translate(
        self, lines: Sequence[str], tagging: Tagging, sections: Sequence[str] | None = None
    ) -> list[str]:
        """Line i answers line i. An empty line gives an empty line."""
        segments = map(Segment, zip(lines), repeat(0), repeat(""), sections or repeat("US"))
        return [answer.text for _, answer in self.translate_segments(segments, tagging)]

    def translate_segments(
        self,
        segments: Iterable[Segment],
        tagging: Tagging,
        section: str | None = None,
        primes: Iterable[Pair] | None = None,
    ) -> Iterator[tuple[Segment, Answer]]:
        """Stream each segment with its translation. `section` overrides the segments' own."""
        remaining = repeat(NO_PRIME) if primes is None else iter(primes)
        for batch in batched(segments, LINES_AT_ONCE):
            tags = [self._reader.slot_ids(tagging.slots(section or s.section)) for s in batch]
            lines = [one_line(segment.texts[0]) for segment in batch]
            requests = list(self._requests(lines, tags, list(islice(remaining, len(batch)))))
            yield from zip(batch, self._answer(requests, len(batch)), strict=True)

    def _requests(
        self, lines: list[str], tags: list[list[int]], primes: list[Pair]
    ) -> Iterator[_Request]:
        for number, ids in enumerate(self._reader.encode(lines, self._source)):
            self.lines_cut += len(ids) > MOST_SOURCE_PIECES
            prime = primes[number]
            if prime.source and not _fits(prime, ids):
                self.primes_too_long += 1
                prime = NO_PRIME
            for part in self._cut(ids):
                yield _Request(number, tags[number] + part, prime)

    def _answer(self, requests: list[_Request], lines: int) -> list[Answer]:
        texts = self._search_by_length(requests)
        empty = [n for n, request in enumerate(requests) if request.prime.source and not texts[n]]
        self.empty_continuations += len(empty)
        for n in empty:
            requests[n] = requests[n]._replace(prime=NO_PRIME)
        for n, text in zip(
            empty, self._search_by_length([requests[n] for n in empty]), strict=True
        ):
            texts[n] = text
        answers = [Answer("", primed=False)] * lines
        for request, text in zip(requests, texts, strict=True):
            joined = f"{answers[request.line].text} {text}".strip()
            answers[request.line] = Answer(joined, bool(request.prime.source))
        return answers

    def _cut(self, ids: list[int]) -> Iterator[list[int]]:
        start = 0
        while len(ids) - start > MOST_SOURCE_PIECES:
            limit = start + MOST_SOURCE_PIECES
            is_boundary = self._reader.is_word_boundary
            word_starts = (i for i in range(limit, start, -1) if is_boundary(ids[i - 1], ids[i]))
            end = next(word_starts, limit)
            yield ids[start:end]
            start = end
        if ids:
            yield ids[start:]

    def _search_by_length(self, requests: list[_Request]) -> list[str]:
        limits = [_most_pieces(request.source) for request in requests]
        groups = defaultdict(list)
        for position, request in enumerate(requests):
            groups[limits[position] if request.prime.source else None].append(position)
        texts = [""] * len(requests)
        for limit, positions in groups.items():
            sources = [requests[p].prime.source + requests[p].source for p in positions]
            if limit:
                prefixes = [requests[p].prime.target for p in positions]
                found = self.engine.continue_prefixes(sources, prefixes, self._search, limit)
            else:
                each = [limits[p] for p in positions]
                found = self.engine.translate_within(sources, self._search, each)
            for position, ids in zip(positions, found, strict=True):
                # Byte pieces can spell a line break.
                texts[position] = one_line(self._writer.decode(ids, self._target).replace("\0", ""))
        return texts


def _most_pieces(source: list[int]) -> int:
    """A line's limit depends on no other line. It rises in steps, so that many lines share one."""
    return 2 * (len(source) // LENGTH_STEP + 1) * LENGTH_STEP + 10


def _fits(prime: Pair, ids: list[int]) -> bool:
    return (
        len(ids) <= MOST_SOURCE_PIECES
        and len(prime.source) + len(ids) <= MOST_TRAINING_PIECES
        and len(prime.target) <= MOST_PREFIX_PIECES
    )
