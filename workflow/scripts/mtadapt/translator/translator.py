"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.models.limits import MOST_PREFIX_PIECES, MOST_SOURCE_PIECES, MOST_TRAINING_PIECES
from mtadapt.models.protocols import Engine

LINES_AT_ONCE = 2048
LENGTH_STEP = 16
NO_PRIME = Pair([], [])


class Answer(NamedTuple):
    text: str
    primed: bool


class _Request(NamedTuple):
    line: int
    source: list[int]
    prime: Pair


class Translator:
    def __init__(self, engine: Engine, framing: Framing, decoding: Decoding) -> None:
        self.engine, self.framing, self._decoding = engine, framing, decoding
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
            requests = list(self._requests(batch, tagging, section, remaining))
            yield from zip(batch, self._answer(requests, len(batch)), strict=True)

    def _requests(
        self, batch: list[Segment], tagging: Tagging, section: str | None, primes: Iterator[Pair]
    ) -> Iterator[_Request]:
        for number, ids in enumerate(self.framing.encode([one_line(s.texts[0]) for s in batch])):
            self.lines_cut += len(ids) > MOST_SOURCE_PIECES
            prime = next(primes)
            if prime.source and not _fits(prime, ids):
                self.primes_too_long += 1
                prime = NO_PRIME
            for part in self._cut(ids):
                source = self.framing.source(part, tagging, section or batch[number].section)
                yield _Request(number, source, prime)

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
            is_boundary = self.framing.vocabulary[self.framing.langs[0]].is_word_boundary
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
            framed = (Pair(requests[p].source, []).after(requests[p].prime) for p in positions)
            sources, prefixes = zip(*framed, strict=True)
            if limit:
                found = self.engine.continue_prefixes(sources, prefixes, self._decoding, limit)
            else:
                each = [limits[p] for p in positions]
                found = self.engine.translate(sources, self._decoding, each)
            for position, ids in zip(positions, found, strict=True):
                # Byte pieces can spell a line break.
                texts[position] = one_line(self.framing.decode(ids).replace("\0", ""))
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
