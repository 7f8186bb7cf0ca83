"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.tags import Tagging
from mtadapt.models.limits import MOST_PREFIX_PIECES, MOST_SOURCE_PIECES, MOST_TRAINING_PIECES
from mtadapt.models.protocols import Engine
from mtadapt.translator.cutting import at_pauses, between_words
from mtadapt.translator.spelling import UNWRITABLE, Spelling

LINES_AT_ONCE = 2048
LENGTH_STEP = 16
NO_PRIME = Pair([], [])


class Answer(NamedTuple):
    text: str
    primed: bool
    lost: str = ""
    """The source's characters that the model could not carry over, and `UNWRITABLE`."""


class _Line(NamedTuple):
    text: str
    tagging: Tagging
    section: str
    prime: Pair


class _Request(NamedTuple):
    line: int
    source: list[int]
    prime: Pair


class Translator:
    def __init__(self, engine: Engine, framing: Framing, decoding: Decoding) -> None:
        self.engine, self.framing, self._decoding = engine, framing, decoding
        self._spelling = Spelling(framing.vocabulary[framing.langs[0]], framing.langs)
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
        remaining = iter(primes) if primes and self.framing.can_prime else repeat(NO_PRIME)
        for batch in batched(segments, LINES_AT_ONCE):
            lines = [
                _Line(one_line(own.texts[0]), tagging, section or own.section, next(remaining))
                for own in batch
            ]
            yield from zip(batch, self._well_spelt(lines), strict=True)

    def _well_spelt(self, lines: list[_Line]) -> list[Answer]:
        """A pretrained model tries a line again, with some symbols barred, if it misspells it."""
        spelling = self._spelling
        if not spelling.is_pretrained:
            return self._answers(lines, self._decoding)
        answers = self._answers(lines, self._barring(()))
        retries = defaultdict(list)
        for number, (line, first) in enumerate(zip(lines, answers, strict=True)):
            if retry := spelling.retry(line.text, first.text, first.lost):
                retries[retry].append(number)
        for retry, numbers in retries.items():
            again = self._answers(
                [lines[n] for n in numbers], self._barring(retry.barred), retry.doubted
            )
            for number, second in zip(numbers, again, strict=True):
                if retry.is_a_must or len(second.lost) < len(answers[number].lost):
                    answers[number] = second._replace(
                        lost=second.lost.rstrip(UNWRITABLE) + retry.report
                    )
        return answers

    def _barring(self, ids: tuple[int, ...]) -> Decoding:
        return self._decoding.model_copy(update={"barred": ids})

    def _answers(
        self, lines: list[_Line], decoding: Decoding, doubted: Collection[str] = ()
    ) -> list[Answer]:
        respelt = [self._spelling.respell(line.text, doubted) for line in lines]
        requests = list(self._requests(lines, [own.text for own in respelt]))
        answers = []
        for line, own, answer in zip(
            lines, respelt, self._joined(requests, len(lines), decoding), strict=True
        ):
            text = own.restore(answer.text)
            lost = self._spelling.lost(line.text, text) + answer.lost
            answers.append(Answer(text, answer.primed, lost))
        return answers

    def _requests(self, lines: list[_Line], texts: list[str]) -> Iterator[_Request]:
        for number, ids in enumerate(self.framing.encode(texts)):
            self.lines_cut += len(ids) > MOST_SOURCE_PIECES
            _, tagging, section, prime = lines[number]
            if prime.source and not _fits(prime, ids):
                self.primes_too_long += 1
                prime = NO_PRIME
            for part in self._cut(ids, prime):
                yield _Request(number, self.framing.source(part, tagging, section), prime)

    def _joined(self, requests: list[_Request], lines: int, decoding: Decoding) -> list[Answer]:
        parts = self._search_by_length(requests, decoding)
        empty = [n for n, own in enumerate(requests) if own.prime.source and not parts[n].text]
        self.empty_continuations += len(empty)
        for n in empty:
            requests[n] = requests[n]._replace(prime=NO_PRIME)
        for n, part in zip(
            empty, self._search_by_length([requests[n] for n in empty], decoding), strict=True
        ):
            parts[n] = part
        answers = [Answer("", primed=False)] * lines
        for request, part in zip(requests, parts, strict=True):
            text, _, lost = answers[request.line]
            answers[request.line] = Answer(
                f"{text} {part.text}".strip(), part.primed, lost or part.lost
            )
        return answers

    def _cut(self, ids: list[int], prime: Pair) -> list[list[int]]:
        """A neighbour is like the whole of a primed sentence, which so stays whole."""
        subwords, longest = self.framing.vocabulary[self.framing.langs[0]], self._decoding.cut_above
        clauses = at_pauses(ids, longest, subwords) if longest and not prime.source else [ids]
        return [part for clause in clauses for part in between_words(clause, subwords)]

    def _search_by_length(self, requests: list[_Request], decoding: Decoding) -> list[Answer]:
        limits = [_most_pieces(request.source) for request in requests]
        groups = defaultdict(list)
        for position, request in enumerate(requests):
            groups[limits[position] if request.prime.source else None].append(position)
        parts = [Answer("", primed=False)] * len(requests)
        for limit, positions in groups.items():
            framed = (Pair(requests[p].source, []).after(requests[p].prime) for p in positions)
            sources, prefixes = zip(*framed, strict=True)
            if limit:
                found = self.engine.continue_prefixes(sources, prefixes, decoding, limit)
            else:
                each = [limits[p] for p in positions]
                found = self.engine.translate(sources, decoding, each)
            for position, ids in zip(positions, found, strict=True):
                # Byte pieces can spell a line break.
                text = one_line(self.framing.decode(ids).replace("\0", ""))
                parts[position] = Answer(text, bool(limit), UNWRITABLE if UNK in ids else "")
        return parts


def _most_pieces(source: list[int]) -> int:
    """A line's limit depends on no other line. It rises in steps, so that many lines share one."""
    return 2 * (len(source) // LENGTH_STEP + 1) * LENGTH_STEP + 10


def _fits(prime: Pair, ids: list[int]) -> bool:
    return (
        len(ids) <= MOST_SOURCE_PIECES
        and len(prime.source) + len(ids) <= MOST_TRAINING_PIECES
        and len(prime.target) <= MOST_PREFIX_PIECES
    )
