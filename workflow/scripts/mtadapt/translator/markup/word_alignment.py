"""Finding the words of a translation that answer a part of its source, by asking the model.

The model scores the translation three times: given the whole source, the source without that part,
and the part alone. A word that becomes unlikely without the part, and stays likely with it alone,
translates it. This needs neither attention nor a second model, so it serves every family.

An endpoint gives no scores. It translates the part alone, and those words are sought instead.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from mtadapt.encoding.framing import Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.languages import UNSPACED
from mtadapt.translator.markup.sentences import MARK
from mtadapt.translator.translator import Translator
from mtadapt.words import WORD_NUMBER_OR_MARK

Range = tuple[int, int]
Scores = NDArray[np.float64]

MOST_WORDS, MOST_PARTS = 200, 50
"""In a longer sentence, or one with more tags, a part is placed by its position alone."""
_IN_A_WORD = regex.compile(rf"(?<=\w)(?!{UNSPACED})(?=-?\w)|(?<=\w-)(?=\w)")
_LEFT_OUT = " ... "
# In nats. These were chosen on the terms that are marked on both sides of WMT21's terminology set.
_THRESHOLD, _SHARE_OF_THE_HIGHEST, _MOST_AGAINST = 3.0, 0.1, 4.0
_FOR_LENGTH, _FOR_AN_EDGE, _FOR_A_COPY, _CERTAIN = 8.0, 4.0, 20.0, 50.0
_NEVER = -1e9
_LEAST_LIKENESS, _FOR_A_LIKE_WORD, _AGAINST_ANY_OTHER = 0.7, 6.0, 3.0


class Question(NamedTuple):
    source: str
    target: str
    section: str
    parts: Sequence[Range]
    """Of the source, in characters."""


class Alignment:
    """A gap is a place between two words of the target. The first is 0."""

    def __init__(self, source: str, target: str) -> None:
        self.source, self.target = source, target
        self.words = [word.span() for word in WORD_NUMBER_OR_MARK.finditer(target)]
        self.evidence: dict[Range, Scores] = {}
        """For each part, how much speaks for each word."""
        self.links: list[tuple[Range, Range]] = []
        """Parts of the source and the target that are known to translate each other."""
        self._starts = np.array([*(start for start, _ in self.words), len(target)])
        self._ends = np.array([0, *(end for _, end in self.words)])
        self._splits_a_word = np.array([_is_in_a_word(target, start) for start in self._starts])
        self._ratio = max(len(target), 1) / max(len(source), 1)

    def best_span(self, part: Range, free: Range) -> tuple[float, Range]:
        """The two gaps, within `free`, around the words that translate `part`, and their score."""
        first, last = free
        if part not in self.evidence:
            start = min(self.best_gap(part[0], free), last - 1)
            return 0.0, (start, self.best_gap(part[1], (start + 1, last)))
        text, gaps = self.source[slice(*part)], slice(first, last + 1)
        totals = self._totals(part)[gaps]
        # Shape: (starting gaps, ending gaps), as is that of the scores
        lengths = self._ends[None, gaps] - self._starts[gaps, None]
        scores = totals[None, :] - totals[:, None]
        scores -= _FOR_LENGTH * np.log(lengths.clip(1) / (len(text) * self._ratio)) ** 2
        padded = f" {self.target} "
        scores -= self._edge(part[0], text[0], [padded[n + 1] for n in self._starts])[gaps, None]
        scores -= self._edge(part[1], text[-1], [padded[n] for n in self._ends])[None, gaps]
        if self.source.count(text) == self.target.count(text) == 1:
            is_copy = self._starts[gaps, None] == self.target.index(text)
            scores += _FOR_A_COPY * (is_copy & (lengths == len(text)))
        scores[lengths <= 0] = _NEVER
        start, end = divmod(int(scores.argmax()), len(scores))
        return float(scores[start, end]), (first + start, first + end)

    def best_gap(self, offset: int, free: Range, at_a_space: bool = False) -> int:
        """The gap that parts the target as `offset` parts the source."""
        first, last = free
        if not self.source[:offset].strip() or not self.source[offset:].strip():
            return last if self.source[:offset].strip() else first
        shifts = np.abs(self._ends - offset * self._ratio) / max(len(self.target), 1)
        scores = -_FOR_LENGTH * shifts
        scores -= _FOR_AN_EDGE * self._splits_a_word * (not _is_in_a_word(self.source, offset))
        if (0, offset) in self.evidence:
            scores += self._totals((0, offset))
        if at_a_space:
            scores -= _CERTAIN * (self._starts == self._ends)
        return first + int(scores[first : last + 1].argmax())

    def characters(self, gaps: Range) -> Range:
        return int(self._starts[gaps[0]]), int(self._ends[gaps[1]])

    def _totals(self, part: Range) -> Scores:
        text, evidence = self.source[slice(*part)], self.evidence[part].copy()
        for number, (start, _) in enumerate(self.words):
            if MARK.match(self.target, start):
                evidence[number] = _CERTAIN if self.target[start] in text else -_CERTAIN
            for (first, last), (low, high) in self.links:
                is_inside = part[0] <= first and last <= part[1]
                if low <= start < high and (is_inside or last <= part[0] or part[1] <= first):
                    evidence[number] = _CERTAIN if is_inside else -_CERTAIN
        return np.concatenate([[0.0], evidence.cumsum()])

    def _edge(self, offset: int, in_source: str, others: Sequence[str]) -> Scores:
        """A span should end as its source does: on punctuation or not, within a word or not."""
        differs = np.array([other.isalnum() != in_source.isalnum() for other in others], float)
        splits = self._splits_a_word * (not _is_in_a_word(self.source, offset))
        return np.asarray(_FOR_AN_EDGE * (differs + splits))


class Aligner:
    """Asks the translation model which words of a translation answer parts of its source."""

    def __init__(self, translator: Translator, tagging: Tagging) -> None:
        self._engine, self._framing, self._tagging = translator.engine, translator.framing, tagging
        self._translator = translator

    def align(self, questions: Sequence[Question]) -> list[Alignment]:
        alignments = [Alignment(question.source, question.target) for question in questions]
        asked = [
            (question, alignment)
            for question, alignment in zip(questions, alignments, strict=True)
            if 0 < len(question.parts) <= MOST_PARTS and alignment.words
            if _can_be_scored(question.source, question.target)
        ]
        if self._framing.is_served:
            self._seek_translated_parts(asked)
            return alignments
        pairs = [pair for question, _ in asked for pair in self._pairs(question)]
        scores = iter(self._engine.piece_scores(pairs) if pairs else ())
        for question, alignment in asked:
            # Shape: (1 + 2 * parts, target pieces)
            piece_scores = np.array(list(islice(scores, 1 + 2 * len(question.parts))), float)
            whole, *others = self._by_word(piece_scores, alignment)
            for part, without, alone in zip(question.parts, others[::2], others[1::2], strict=True):
                share = (part[1] - part[0]) / len(question.source)
                alignment.evidence[part] = _evidence(whole - without, whole - alone, share)
        return alignments

    def log_probabilities(self, questions: Sequence[Question]) -> list[float]:
        """Of each whole target, or 0 if it is too long to score, or is an endpoint's."""
        if self._framing.is_served:
            return [0.0] * len(questions)
        short = [
            n for n, asked in enumerate(questions) if _can_be_scored(asked.source, asked.target)
        ]
        pairs = [next(self._pairs(questions[n])) for n in short]
        scores = dict(zip(short, self._engine.piece_scores(pairs) if pairs else (), strict=True))
        return [float(np.sum(scores.get(n, 0))) for n in range(len(questions))]

    def _seek_translated_parts(self, asked: Sequence[tuple[Question, Alignment]]) -> None:
        """A part that the target has as it is, such as a name, costs no request."""
        parts = [
            (alignment, part, " ".join(MARK.sub(" ", question.source[slice(*part)]).split()))
            for question, alignment in asked
            for part in question.parts
        ]
        due = [text for alignment, _, text in parts if text not in alignment.target]
        translations = dict(zip(due, self._translator.translate(due, self._tagging), strict=True))
        for alignment, part, text in parts:
            sought = text if text in alignment.target else translations[text]
            is_like = _has_like_words(alignment, WORD_NUMBER_OR_MARK.findall(sought.casefold()))
            if any(is_like) or not text:
                alignment.evidence[part] = np.where(is_like, _FOR_A_LIKE_WORD, -_AGAINST_ANY_OTHER)

    def _pairs(self, question: Question) -> Iterator[Pair]:
        source, texts = question.source, [question.source]
        for start, end in question.parts:
            texts += [source[:start] + _LEFT_OUT + source[end:], source[start:end]]
        (target,) = self._encoded([question.target], 1)
        for ids in self._encoded(texts, 0):
            yield Pair(self._framing.source(ids, self._tagging, question.section), target)

    def _by_word(self, scores: Scores, alignment: Alignment) -> Scores:
        starts = self._encoded([alignment.target[:end] for _, end in alignment.words], 1)
        ends = np.maximum.accumulate([0, *map(len, starts)]).clip(max=scores.shape[1] - 1)
        return np.diff(np.pad(scores, ((0, 0), (1, 0))).cumsum(1)[:, ends])

    def _encoded(self, texts: Sequence[str], side: int) -> list[list[int]]:
        plain = [" ".join(MARK.sub("X", text).split()) for text in texts]
        # A model's positions end somewhere, whatever a word is spelt with.
        return [ids[: 2 * MOST_WORDS] for ids in self._framing.encode(plain, side)]


def _evidence(loss_without: Scores, loss_alone: Scores, share: float) -> Scores:
    """The larger the part's share of the source, the more it is judged by what lies outside it."""
    evidence = (1 - 0.6 * share) * loss_without - (0.4 + 0.6 * share) * loss_alone
    threshold = (_THRESHOLD + _SHARE_OF_THE_HIGHEST * evidence.max()) * (1 - 2 * share)
    return np.asarray((evidence - threshold).clip(-_MOST_AGAINST))


def _has_like_words(alignment: Alignment, sought: Sequence[str]) -> list[bool]:
    """For each word of the target. It may be inflected otherwise than it is by itself."""
    words = (alignment.target[start:end].casefold() for start, end in alignment.words)
    return [
        any(Indel.normalized_similarity(word, other) >= _LEAST_LIKENESS for other in sought)
        for word in words
    ]


def _can_be_scored(*texts: str) -> bool:
    return all(len(WORD_NUMBER_OR_MARK.findall(text)) <= MOST_WORDS for text in texts)


def _is_in_a_word(text: str, offset: int) -> bool:
    return bool(_IN_A_WORD.match(text, int(offset)))
