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
from mtadapt.models.search import Engine, Hypothesis, Request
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
    """A line's translation, and what is known about it."""

    text: str
    primed: bool
    lost: str = ""
    """The source's characters that the model could not carry over, and `UNWRITABLE`."""
    is_cut_short: bool = False
    """Whether the search did not finish or, if the translator tries again, the text looks short."""
    log_probability: float = 0.0
    """In nats: the sum over the `pieces` that the search wrote, with their end marks."""
    pieces: int = 0

    @property
    def mean_log_probability(self) -> float | None:
        """For each piece. None if nothing was searched for, as for an empty line."""
        return self.log_probability / self.pieces if self.pieces else None


class _Line(NamedTuple):
    text: str
    tagging: Tagging
    section: str
    prime: Pair


class _Part(NamedTuple):
    """What is searched for at once: a whole line, or a fragment of it."""

    line: int
    tags: list[int]
    ids: list[int]
    prime: Pair
    is_fragment: bool

    def request(self, barred: tuple[int, ...]) -> Request:
        source = self.tags + self.ids
        # A line's limit depends on no other line. It rises in steps, so that many lines share one.
        limit = 2 * (len(source) // LENGTH_STEP + 1) * LENGTH_STEP + 10
        return Request(self.prime.source + source, limit, self.prime.target, barred)


class Translator:
    """Translates lines: it encodes and cuts them, has an engine search, and joins the parts."""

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
                _Line(one_line(segment.texts[0]), tagging, section or segment.section, prime)
                for segment, prime in zip(batch, remaining, strict=False)
            ]
            yield from zip(batch, self._well_spelt(lines), strict=True)

    def _well_spelt(self, lines: list[_Line]) -> list[Answer]:
        """A model that lacks characters tries a misspelt line again, with some symbols barred."""
        if not self._subwords.may_lack_characters:
            return self._answers(lines, barred=(UNK,))
        answers = self._answers(lines, barred=())
        retries = defaultdict(list)
        for number, (line, first) in enumerate(zip(lines, answers, strict=True)):
            retry = self._spelling.retry(line.text, first.text, first.lost)
            if retry:
                retries[retry].append(number)
        for retry, numbers in retries.items():
            again = self._answers([lines[n] for n in numbers], retry.barred, retry.doubted)
            for number, second in zip(numbers, again, strict=True):
                if retry.is_a_must or len(second.lost) < len(answers[number].lost):
                    lost = second.lost.rstrip(UNWRITABLE) + retry.report
                    answers[number] = second._replace(lost=lost)
        return answers

    def _answers(
        self, lines: list[_Line], barred: tuple[int, ...], doubted: Collection[str] = ()
    ) -> list[Answer]:
        respelt = [self._spelling.respell(line.text, doubted) for line in lines]
        parts = list(self._parts(lines, [source.text for source in respelt]))
        answers = []
        joined = self._joined(parts, len(lines), barred, self._retries)
        for line, source, answer in zip(lines, respelt, joined, strict=True):
            text = source.restore(answer.text)
            lost = self._spelling.lost(line.text, text) + answer.lost
            answers.append(answer._replace(text=text, lost=lost))
        return answers

    def _parts(self, lines: list[_Line], texts: list[str]) -> Iterator[_Part]:
        for number, ids in enumerate(self.framing.encode(texts)):
            if len(ids) > MOST_SOURCE_PIECES:
                self.lines_cut += 1
            _, tagging, section, prime = lines[number]
            if prime.source and not _fits(prime, ids):
                self.primes_too_long += 1
                prime = NO_PRIME
            tags = self.framing.source([], tagging, section)
            fragments = self._cut(ids, prime)
            for fragment in fragments:
                yield _Part(number, tags, fragment, prime, len(fragments) > 1)

    def _cut(self, ids: list[int], prime: Pair) -> list[list[int]]:
        """A neighbour is like the whole of a primed sentence, which so stays whole."""
        subwords, longest = self._subwords, self._cut_above
        clauses = at_pauses(ids, longest, subwords) if longest and not prime.source else [ids]
        return [part for clause in clauses for part in between_words(clause, subwords)]

    def _joined(
        self, parts: list[_Part], lines: int, barred: tuple[int, ...], retries: int
    ) -> list[Answer]:
        """Each line's answer, made of those to its parts."""
        found = self._search(parts, barred)
        empty = [n for n, part in enumerate(parts) if part.prime.source and not found[n].text]
        self.empty_continuations += len(empty)
        for n in empty:
            parts[n] = parts[n]._replace(prime=NO_PRIME)
        for n, answer in zip(empty, self._search([parts[n] for n in empty], barred), strict=True):
            found[n] = answer
        if retries and any(answer.is_cut_short for answer in found):
            found = self._tried_again(parts, found, barred, retries)
        answers = [Answer("", primed=False)] * lines
        for line, group in groupby(range(len(parts)), lambda n: parts[n].line):
            numbers = list(group)
            answers[line] = self._whole([parts[n] for n in numbers], [found[n] for n in numbers])
        return answers

    def _whole(self, parts: list[_Part], answers: list[Answer]) -> Answer:
        if len(answers) == 1:
            return answers[0]
        texts = [answer.text for answer in answers]
        if self._retries:
            sources = [self.framing.decode(part.ids, 0) for part in parts]
            text = joined_at_seams(sources, texts, self.framing.langs[1])
        else:
            text = " ".join(filter(None, texts))
        return Answer(
            text,
            primed=False,
            lost=next((answer.lost for answer in answers if answer.lost), ""),
            is_cut_short=any(answer.is_cut_short for answer in answers),
            log_probability=sum(answer.log_probability for answer in answers),
            pieces=sum(answer.pieces for answer in answers),
        )

    def _tried_again(
        self, parts: list[_Part], answers: list[Answer], barred: tuple[int, ...], retries: int
    ) -> list[Answer]:
        """A source whose answer was cut short is tried without its prime, or else in two halves."""
        smaller: list[_Part] = []
        for number, (part, answer) in enumerate(zip(parts, answers, strict=True)):
            if not answer.is_cut_short:
                continue
            if part.prime.source:
                fragments = self._cut(part.ids, NO_PRIME)
            else:
                fragments = in_halves(part.ids, self._subwords)
            smaller += [
                _Part(number, part.tags, ids, NO_PRIME, len(fragments) > 1) for ids in fragments
            ]
        second_tries = self._joined(smaller, len(parts), barred, retries - 1)
        return list(map(_fuller, answers, second_tries))

    def _search(self, parts: list[_Part], barred: tuple[int, ...]) -> list[Answer]:
        found = self.engine.search([part.request(barred) for part in parts], self._decoding)
        return [self._answer(part, best) for part, (best, *_) in zip(parts, found, strict=True)]

    def _answer(self, part: _Part, best: Hypothesis) -> Answer:
        # Byte pieces can spell a line break.
        text = one_line(self.framing.decode(best.ids).replace("\0", ""))
        lost = UNWRITABLE if UNK in best.ids else ""
        is_short = not best.is_finished or (
            self._retries > 0 and self._looks_short(part, best, text)
        )
        primed = bool(part.prime.source)
        return Answer(text, primed, lost, is_short, best.log_probability, best.pieces)

    def _looks_short(self, part: _Part, best: Hypothesis, text: str) -> bool:
        """Whether a translation that the model ended by itself seems to lack some of its source."""
        if self._breaks_off and len(best.ids) in _BREAKS_OFF_AT:
            return True
        source = self.framing.decode(part.ids, 0)
        is_left_alone = part.is_fragment and is_copied(source, text)
        return is_left_alone or is_cut_short(source, text, self.framing.langs[1])


def _fuller(first: Answer, second: Answer) -> Answer:
    """A cut costs context, so parts that are short themselves must say clearly more."""
    if not second.text:
        return first
    says_more = len(second.text) > _CLEARLY_MORE * len(first.text)
    return second if says_more or not second.is_cut_short else first


def _fits(prime: Pair, ids: list[int]) -> bool:
    return (
        len(ids) <= MOST_SOURCE_PIECES
        and len(prime.source) + len(ids) <= MOST_TRAINING_PIECES
        and len(prime.target) <= MOST_PREFIX_PIECES
    )
