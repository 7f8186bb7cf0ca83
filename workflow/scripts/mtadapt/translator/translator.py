"""The one path from raw lines to raw lines, for validation, testing and back-translation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, one_line
from mtadapt.corpora.typography import Typography
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.prompts.prompter import NO_HINTS, Hints, Task
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.models.limits import MOST_PREFIX_PIECES, MOST_SOURCE_PIECES, MOST_TRAINING_PIECES
from mtadapt.models.search import Engine, Hypothesis, Request
from mtadapt.translator.coverage import Claim, words_left_out
from mtadapt.translator.cutting import at_pauses, between_words, in_halves
from mtadapt.translator.omissions import is_copied, is_cut_short
from mtadapt.translator.prompted_engines import LanguageModelEngine, PromptedEngine
from mtadapt.translator.refusals import is_surely_a_refusal, language_of_refusal
from mtadapt.translator.seams import joined_at_seams
from mtadapt.translator.spelling import UNWRITABLE, Spelling
from mtadapt.words import count_words

LINES_AT_ONCE = 2048
LENGTH_STEP = 16
NO_PRIME = Pair([], [])
# T5 ends a translation after 110 to 113 pieces, wherever it has got to.
_BREAKS_OFF_AT = range(110, 129)
CUT_ABOVE_IF_IT_BREAKS_OFF = 64
_MOST_RETRIES, _CLEARLY_MORE = 2, 1.1
# The halves of a shorter sentence lack context, and a small model babbles on them.
_LEAST_WORDS_FOR_CLAUSES = 15
_PIECES_WITH_AN_ANSWER, _MOST_BYTES_FOR_A_SERVER = 4, 2000
_Ids = tuple[int, ...]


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
    left_out: str = ""
    """Words of the source that nothing translates. Only a translator that tries again looks."""
    refusal: str = ""
    """What a language model said, if it seems to have declined."""

    @property
    def mean_log_probability(self) -> float | None:
        """For each piece. None if nothing was searched for, as for an empty line."""
        return self.log_probability / self.pieces if self.pieces else None


class _Line(NamedTuple):
    text: str
    tags: list[int]
    prime: Pair
    hints: Hints


class _Part(NamedTuple):
    """What is searched for at once: a whole line, or a fragment of it."""

    tags: list[int]
    ids: list[int]
    prime: Pair
    is_fragment: bool
    hints: Hints

    def request(self, barred: _Ids) -> Request:
        source = self.tags + self.ids
        # A line's limit depends on no other line. It rises in steps, so that many lines share one.
        limit = 2 * (len(source) // LENGTH_STEP + 1) * LENGTH_STEP + 10
        source = self.prime.source + source
        return Request(source, limit, self.prime.target, barred, hints=self.hints)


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
        typography: Typography | None = None,
    ) -> None:
        """With `tries_again`, a line whose translation lacks something is translated in parts.

        A model that `breaks_off` always does so if it stopped short, and has its long sources cut
        beforehand. `typography` is that of the model's training text, for a `Typesetter`.
        """
        if framing.chat and not isinstance(engine, PromptedEngine):
            engine = LanguageModelEngine(engine, framing)
        self.typography = typography or Typography()
        # A language model's scores would cost more than its search, and lack its matches.
        self._checks_coverage = tries_again and not framing.prompter
        self.engine, self.framing, self.decoding = engine, framing, decoding
        self._subwords = framing.vocabulary[framing.langs[0]]
        self._spelling = Spelling(self._subwords, framing.langs)
        self._breaks_off = breaks_off
        self._retries = _MOST_RETRIES if tries_again or breaks_off else 0
        if framing.prompter:
            self._retries = min(self._retries, 1)
        _check_hints(decoding, framing)
        self.most_pieces = _most_pieces(framing)
        """A longer source is translated in parts."""
        self._cut_above = decoding.cut_above or (CUT_ABOVE_IF_IT_BREAKS_OFF if breaks_off else None)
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
        hints: Iterable[Hints] | None = None,
    ) -> Iterator[tuple[Segment, Answer]]:
        """Stream each segment with its translation. `section` overrides the segments' own."""
        remaining = iter(primes) if primes and self.framing.can_prime else repeat(NO_PRIME)
        hinted = iter(hints or repeat(NO_HINTS))
        for batch in batched(segments, LINES_AT_ONCE):
            lines = []
            for segment in batch:
                tags = self.framing.source([], tagging, section or segment.section)
                lines.append(_Line(one_line(segment.texts[0]), tags, next(remaining), next(hinted)))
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
        self, lines: list[_Line], barred: _Ids, doubted: Collection[str] = ()
    ) -> list[Answer]:
        respelt = [self._spelling.respell(line.text, doubted) for line in lines]
        sources = self.framing.encode([source.text for source in respelt])
        parts = list(map(self._parts, lines, sources))
        joined = self._joined(parts, barred, self._retries)
        if self._checks_coverage:
            asked = [line._replace(text=new.text) for line, new in zip(lines, respelt, strict=True)]
            joined = self._covering(asked, parts, joined, barred)
        answers = []
        for line, source, answer in zip(lines, respelt, joined, strict=True):
            text = source.restore(answer.text)
            lost = self._spelling.lost(line.text, text) + answer.lost
            left_out = source.restore(answer.left_out)
            answers.append(answer._replace(text=text, lost=lost, left_out=left_out))
        return answers

    def _covering(
        self, lines: list[_Line], parts: list[list[_Part]], firsts: list[Answer], barred: _Ids
    ) -> list[Answer]:
        """An answer that leaves words out gives way to a longer second one that does not."""
        answers = self._with_words_left_out(lines, firsts)
        due = {}
        for number, (line, tried, answer) in enumerate(zip(lines, parts, answers, strict=True)):
            if answer.left_out and (clauses := self._clauses(line, tried)) != tried:
                due[number] = clauses
        if not due:
            return answers
        seconds = self._joined(list(due.values()), barred, retries=0)
        seconds = self._with_words_left_out([lines[number] for number in due], seconds)
        for number, second in zip(due, seconds, strict=True):
            is_whole = not second.left_out and not second.is_cut_short
            if is_whole and len(second.text) > len(answers[number].text):
                answers[number] = second
        return answers

    def _clauses(self, line: _Line, parts: list[_Part]) -> list[_Part]:
        """Unprimed, or else cut at a pause. A cut between words would spoil more than it mends."""
        first = parts[0]
        if first.prime.source:
            return _unprimed(first, self._cut(first.ids))
        if count_words(line.text, self.framing.langs[0]) < _LEAST_WORDS_FOR_CLAUSES:
            return parts
        halves = (at_pauses(part.ids, len(part.ids) - 1, self._subwords) for part in parts)
        return _unprimed(first, list(chain.from_iterable(halves)))

    def _with_words_left_out(self, lines: list[_Line], answers: list[Answer]) -> list[Answer]:
        claims = {
            number: Claim(line.text, answer.text, line.tags)
            for number, (line, answer) in enumerate(zip(lines, answers, strict=True))
            if not answer.is_cut_short
        }
        found = words_left_out(list(claims.values()), self.engine, self.framing)
        left_out = dict(zip(claims, found, strict=True))
        return [answer._replace(left_out=left_out.get(n, "")) for n, answer in enumerate(answers)]

    def _parts(self, line: _Line, ids: list[int]) -> list[_Part]:
        whole = _Part(line.tags, ids, line.prime, is_fragment=False, hints=line.hints)
        if len(ids) > self.most_pieces:
            self.lines_cut += 1
        if line.prime.source:
            # A neighbour is like the whole of a sentence, which so stays whole.
            if self._has_room_for_prime(whole):
                return [whole] if ids else []
            self.primes_too_long += 1
        return _unprimed(whole, self._cut(ids))

    def _has_room_for_prime(self, part: _Part) -> bool:
        framing, prime = self.framing, part.prime
        if len(part.ids) > self.most_pieces:
            return False
        if framing.chat:
            task = framing.task(prime.source + part.tags + part.ids, prime.target)
            return bool(framing.fitted(task._replace(hints=part.hints)).task.matches)
        return bool(framing.prompter) or (
            len(prime.source) + len(part.ids) <= MOST_TRAINING_PIECES
            and len(prime.target) <= MOST_PREFIX_PIECES
        )

    def _cut(self, ids: list[int]) -> list[list[int]]:
        clauses = at_pauses(ids, self._cut_above, self._subwords) if self._cut_above else [ids]
        parts = (between_words(clause, self.most_pieces, self._subwords) for clause in clauses)
        return list(chain.from_iterable(parts))

    def _joined(self, lines: list[list[_Part]], barred: _Ids, retries: int) -> list[Answer]:
        """Each line's answer, made of those to its parts."""
        parts = [part for line in lines for part in line]
        found = self._search(parts, barred)
        empty = [n for n, part in enumerate(parts) if part.prime.source and not found[n].text]
        self.empty_continuations += len(empty)
        for n in empty:
            parts[n] = parts[n]._replace(prime=NO_PRIME)
        for n, answer in zip(empty, self._search([parts[n] for n in empty], barred), strict=True):
            found[n] = answer
        if retries and any(answer.is_cut_short for answer in found):
            second_tries = self._joined(
                list(map(self._to_retry, parts, found)), barred, retries - 1
            )
            found = list(map(_fuller, found, second_tries))
        remaining = iter(found)
        return [self._whole(line, list(islice(remaining, len(line)))) for line in lines]

    def _to_retry(self, part: _Part, answer: Answer) -> list[_Part]:
        """A source whose answer was cut short is tried without its prime, or else in two halves."""
        if not answer.is_cut_short or answer.refusal:
            return []
        if part.prime.source:
            return _unprimed(part, self._cut(part.ids))
        words = count_words(self.framing.decode(part.ids, 0), self.framing.langs[0])
        if self.framing.prompter and words < _LEAST_WORDS_FOR_CLAUSES:
            return []
        return _unprimed(part, in_halves(part.ids, self._subwords))

    def _whole(self, parts: list[_Part], answers: list[Answer]) -> Answer:
        if len(answers) == 1:
            return answers[0]
        texts = [answer.text for answer in answers]
        if self._retries and parts:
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
            refusal=next((answer.refusal for answer in answers if answer.refusal), ""),
        )

    def _search(self, parts: list[_Part], barred: _Ids) -> list[Answer]:
        found = self.engine.search([part.request(barred) for part in parts], self.decoding)
        return [self._answer(part, best) for part, (best, *_) in zip(parts, found, strict=True)]

    def _answer(self, part: _Part, best: Hypothesis) -> Answer:
        # Byte pieces can spell a line break.
        text = one_line(self.framing.decode(best.ids).replace("\0", ""))
        is_short = not best.is_finished
        if self._retries and not is_short:
            source = self.framing.decode(part.ids, 0)
            is_short = (
                (self._breaks_off and len(best.ids) in _BREAKS_OFF_AT)
                or (part.is_fragment and is_copied(source, text))
                or is_cut_short(source, text, self.framing.langs[1])
            )
        primed, lost = bool(part.prime.source), UNWRITABLE if UNK in best.ids else ""
        answer = Answer(text, primed, lost, is_short, best.log_probability, best.pieces)
        return self._without_refusal(part, answer) if self.framing.prompter else answer

    def _without_refusal(self, part: _Part, answer: Answer) -> Answer:
        """What is surely no translation must reach neither a document nor a training set."""
        source, text = self.framing.decode(part.ids, 0), answer.text
        if is_surely_a_refusal(source, text, self.framing.langs[1]):
            return answer._replace(text="", refusal=text)
        return answer._replace(refusal=text) if language_of_refusal(source, text) else answer


def _unprimed(whole: _Part, fragments: list[list[int]]) -> list[_Part]:
    is_fragment = len(fragments) > 1
    return [whole._replace(ids=ids, prime=NO_PRIME, is_fragment=is_fragment) for ids in fragments]


def _fuller(first: Answer, second: Answer) -> Answer:
    """A cut costs context, so parts that are short themselves must say clearly more."""
    if not second.text:
        return first
    says_more = len(second.text) > _CLEARLY_MORE * len(first.text)
    return second if says_more or not second.is_cut_short else first


def _check_hints(decoding: Decoding, framing: Framing) -> None:
    template = framing.prompter and framing.prompter.template
    places = {
        "sentences_before": template and template.before,
        "terms": template and template.terms,
    }
    for key, place in places.items():
        if getattr(decoding, key) and not place:
            raise UserError(
                f"`decode.{key}` is for a language model whose prompt has a place for them. "
                "This model has none, so remove the key."
            )


def _most_pieces(framing: Framing) -> int:
    """A language model's positions must also hold the wording of its prompt, and its answer."""
    if not framing.chat:
        return _MOST_BYTES_FOR_A_SERVER if framing.is_served else MOST_SOURCE_PIECES
    free = framing.chat.positions - len(framing.fitted(Task("")).ids)
    return min(MOST_SOURCE_PIECES, max(free // _PIECES_WITH_AN_ANSWER, 1))
