"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.tags import Tagging
from mtadapt.models.limits import MOST_PREFIX_PIECES, MOST_SOURCE_PIECES, MOST_TRAINING_PIECES
from mtadapt.models.protocols import Engine
from mtadapt.translator.cutting import at_pauses, between_words, in_halves
from mtadapt.translator.omissions import is_copied, is_cut_short
from mtadapt.translator.seams import joined_at_seams
from mtadapt.translator.spelling import UNWRITABLE, Spelling

LINES_AT_ONCE = 2048
LENGTH_STEP = 16
NO_PRIME = Pair([], [])
# T5 ends a translation after 110 to 113 pieces, wherever it has got to.
_BREAKS_OFF_AT = range(110, 129)
CUT_ABOVE_IF_IT_BREAKS_OFF = 64
_MOST_RETRIES, _CLEARLY_MORE = 2, 1.1


class Answer(NamedTuple):
    text: str
    primed: bool
    lost: str = ""
    """The source's characters that the model could not carry over, and `UNWRITABLE`."""
    is_cut_short: bool = False
    """Whether it seems to lack part of the source. Only a translator that tries again can tell."""


class _Line(NamedTuple):
    text: str
    tagging: Tagging
    section: str
    prime: Pair


class _Request(NamedTuple):
    line: int
    tags: list[int]
    ids: list[int]
    prime: Pair
    is_fragment: bool

    @property
    def source(self) -> list[int]:
        return self.tags + self.ids


class Translator:
    def __init__(
        self,
        engine: Engine,
        framing: Framing,
        decoding: Decoding,
        *,
        breaks_off: bool = False,
        tries_again: bool = False,
    ) -> None:
        """With `tries_again`, a line whose translation was cut short is translated in parts.

        That always holds for a model that `breaks_off`, whose long sources are also cut beforehand.
        """
        self.engine, self.framing, self._decoding = engine, framing, decoding
        self._subwords = framing.vocabulary[framing.langs[0]]
        self._spelling = Spelling(self._subwords, framing.langs)
        self._breaks_off = breaks_off
        self._retries = _MOST_RETRIES if tries_again or breaks_off else 0
        self._cut_above = decoding.cut_above
        if breaks_off and not decoding.cut_above:
            self._cut_above = CUT_ABOVE_IF_IT_BREAKS_OFF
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
        joined = self._joined(requests, len(lines), decoding, self._retries)
        for line, own, answer in zip(lines, respelt, joined, strict=True):
            text = own.restore(answer.text)
            lost = self._spelling.lost(line.text, text) + answer.lost
            answers.append(answer._replace(text=text, lost=lost))
        return answers

    def _requests(self, lines: list[_Line], texts: list[str]) -> Iterator[_Request]:
        for number, ids in enumerate(self.framing.encode(texts)):
            self.lines_cut += len(ids) > MOST_SOURCE_PIECES
            _, tagging, section, prime = lines[number]
            if prime.source and not _fits(prime, ids):
                self.primes_too_long += 1
                prime = NO_PRIME
            tags = self.framing.source([], tagging, section)
            parts = self._cut(ids, prime)
            for part in parts:
                yield _Request(number, tags, part, prime, len(parts) > 1)

    def _cut(self, ids: list[int], prime: Pair) -> list[list[int]]:
        """A neighbour is like the whole of a primed sentence, which so stays whole."""
        subwords, longest = self._subwords, self._cut_above
        clauses = at_pauses(ids, longest, subwords) if longest and not prime.source else [ids]
        return [part for clause in clauses for part in between_words(clause, subwords)]

    def _joined(
        self, requests: list[_Request], lines: int, decoding: Decoding, retries: int
    ) -> list[Answer]:
        """Each line's answer, made of those to its requests."""
        parts = self._search_by_length(requests, decoding)
        empty = [n for n, own in enumerate(requests) if own.prime.source and not parts[n].text]
        self.empty_continuations += len(empty)
        for n in empty:
            requests[n] = requests[n]._replace(prime=NO_PRIME)
        for n, part in zip(
            empty, self._search_by_length([requests[n] for n in empty], decoding), strict=True
        ):
            parts[n] = part
        if retries and any(part.is_cut_short for part in parts):
            parts = self._tried_again(requests, parts, decoding, retries)
        answers = [Answer("", primed=False)] * lines
        for line, group in groupby(range(len(requests)), lambda n: requests[n].line):
            numbers = list(group)
            answers[line] = self._whole([requests[n] for n in numbers], [parts[n] for n in numbers])
        return answers

    def _whole(self, requests: list[_Request], parts: list[Answer]) -> Answer:
        if len(parts) == 1:
            return parts[0]
        texts = [part.text for part in parts]
        if self._retries:
            sources = [self.framing.decode(request.ids, 0) for request in requests]
            text = joined_at_seams(sources, texts, self.framing.langs[1])
        else:
            text = " ".join(filter(None, texts))
        lost = next((part.lost for part in parts if part.lost), "")
        return Answer(text, False, lost, any(part.is_cut_short for part in parts))

    def _tried_again(
        self, requests: list[_Request], answers: list[Answer], decoding: Decoding, retries: int
    ) -> list[Answer]:
        """A source whose answer was cut short is tried without its prime, or else in two halves."""
        smaller: list[_Request] = []
        for number, (request, answer) in enumerate(zip(requests, answers, strict=True)):
            if not answer.is_cut_short:
                continue
            if request.prime.source:
                parts = self._cut(request.ids, NO_PRIME)
            else:
                parts = in_halves(request.ids, self._subwords)
            smaller += [
                _Request(number, request.tags, part, NO_PRIME, len(parts) > 1) for part in parts
            ]
        second_tries = self._joined(smaller, len(requests), decoding, retries - 1)
        return list(map(_fuller, answers, second_tries))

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
                parts[position] = self._answer(requests[position], ids, limits[position])
        return parts

    def _answer(self, request: _Request, ids: list[int], limit: int) -> Answer:
        # Byte pieces can spell a line break.
        text = one_line(self.framing.decode(ids).replace("\0", ""))
        answer = Answer(text, bool(request.prime.source), UNWRITABLE if UNK in ids else "")
        if not self._retries:
            return answer
        is_at_limit = len(ids) >= limit or (self._breaks_off and len(ids) in _BREAKS_OFF_AT)
        source = self.framing.decode(request.ids, 0)
        is_short = is_cut_short(source, text, self.framing.langs[1])
        is_left_alone = request.is_fragment and is_copied(source, text)
        return answer._replace(is_cut_short=is_at_limit or is_short or is_left_alone)


def _fuller(first: Answer, second: Answer) -> Answer:
    """A cut costs context, so parts that are short themselves must say clearly more."""
    if not second.text:
        return first
    says_more = len(second.text) > _CLEARLY_MORE * len(first.text)
    return second if says_more or not second.is_cut_short else first


def _most_pieces(source: list[int]) -> int:
    """A line's limit depends on no other line. It rises in steps, so that many lines share one."""
    return 2 * (len(source) // LENGTH_STEP + 1) * LENGTH_STEP + 10


def _fits(prime: Pair, ids: list[int]) -> bool:
    return (
        len(ids) <= MOST_SOURCE_PIECES
        and len(prime.source) + len(ids) <= MOST_TRAINING_PIECES
        and len(prime.target) <= MOST_PREFIX_PIECES
    )
