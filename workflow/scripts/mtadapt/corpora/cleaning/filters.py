"""The filters that training text passes, with a count for each reason of rejection."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import UNNAMED, Batch, Corpus, Segment
from mtadapt.corpora.language_filter import LanguageFilter
from mtadapt.corpora.leaks import LeakIndex
from mtadapt.corpora.parallel import each_with_result
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import exact_hash

REASONS = (
    "protected_document",
    "empty",
    "protected_sentence",
    "length",
    "ratio",
    "duplicate",
    "language",
    "similarity",
    "own_filter",
)
EXAMPLES_PER_REASON = 20
_KEPT = len(REASONS)

Faults = NDArray[np.int8]
"""For each line, the first of `REASONS` that holds, by its number."""


class Example(NamedTuple):
    reason: str
    segment: Segment
    position: int
    """In the corpus, from 0."""
    why: str


class Protected:
    """The dev and test text that must stay out of training text in `langs`."""

    def __init__(self, sets: Iterable[Corpus], ids: Iterable[str], langs: Sequence[str]) -> None:
        """`ids` are those of further documents."""
        self.documents = set(ids)
        lines: defaultdict[str, list[tuple[str, None]]] = defaultdict(list)
        for corpus in sets:
            for segment in corpus.segments():
                if segment.named_document:
                    self.documents.add(segment.document)
                if not segment.heading:
                    for lang, text in zip(corpus.langs, segment.texts, strict=True):
                        lines[lang].append((text, None))
        self.sentences = {lang: LeakIndex(lang, lines[lang]) for lang in langs if lines[lang]}


@dataclass
class Cleaner:
    langs: Sequence[str]
    protected: Protected
    duplicates: bool | None
    min_words: int | None
    max_words: int | None
    max_ratio: float | None
    length_of: Callable[[str, str], int]
    """Takes a text and its language."""
    language_filter: LanguageFilter | None
    unlike: NDArray[np.bool_] | None
    """For each line still to come, whether its sides differ in meaning."""
    refuser_of: Callable[[Segment], str | None] | None
    """Names the first of the user's own filters that refuses a line."""

    def __post_init__(self) -> None:
        self._seen, self._position = Seen(), 0
        unused = {"similarity": self.unlike is None, "own_filter": not self.refuser_of}
        in_use = [reason for reason in REASONS if not unused.get(reason)]
        self.removed: Counter[str] = Counter(dict.fromkeys(in_use, 0))
        self.examples: list[Example] = []

    def clean(self, batches: Iterable[Batch], processes: int = 1) -> Iterator[Batch]:
        """Yield the lines that pass every filter, and count the others in `removed`."""
        begun = ((batch, self._faults_in_context(batch)) for batch in batches)
        for (batch, _), faults in each_with_result(self._add_faults_of_text, begun, processes):
            self._count(batch, faults)
            yield batch.where((faults == _KEPT).tolist())

    def _faults_in_context(self, batch: Batch) -> Faults:
        """Duplicates are found first, which spares them the language filter."""
        faults = np.full(len(batch.sidecar), _KEPT, np.int8)
        if protected := self.protected.documents:
            found = [d in protected and not d.startswith(UNNAMED) for d in batch.documents()]
            _mark(faults, "protected_document", np.array(found))
        if self.duplicates:
            judged = (faults == _KEPT) & ~np.array(batch.headings())
            pairs = compress(zip(*batch.sides, strict=True), judged.tolist())
            judged[judged] = ~self._seen.add(list(map(exact_hash, pairs)))
            _mark(faults, "duplicate", judged)
        if self.unlike is not None:
            unlike, self.unlike = np.split(self.unlike, [len(faults)])
            _mark(faults, "similarity", unlike & ~np.array(batch.headings()))
        return faults

    def _add_faults_of_text(self, begun: tuple[Batch, Faults]) -> Faults:
        batch, faults = begun
        # Every document has the same headings, and so do the test sets.
        is_sentence = ~np.array(batch.headings())
        sides = list(zip(batch.sides, self.langs, strict=True))
        for reason, holds in self._cheap_faults(sides):
            _mark(faults, reason, holds & is_sentence)
        if self.language_filter:
            judged = (faults == _KEPT) & is_sentence
            wrong = self.language_filter.wrong_languages(batch.where(judged.tolist()).sides)
            judged[judged] = list(map(bool, wrong))
            _mark(faults, "language", judged)
        if self.refuser_of:
            judged = (faults == _KEPT) & is_sentence
            rows = np.flatnonzero(judged).tolist()
            judged[judged] = [bool(self.refuser_of(batch.segment(row))) for row in rows]
            _mark(faults, "own_filter", judged)
        return faults

    def _cheap_faults(
        self, sides: list[tuple[list[str], str]]
    ) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        for texts, lang in sides:
            yield "empty", np.array([not text for text in texts])
            if index := self.protected.sentences.get(lang):
                yield "protected_sentence", np.array([bool(index.leaks_in(t)) for t in texts])
        lengths = np.array([[*map(self.length_of, side, repeat(lang))] for side, lang in sides])
        shortest, longest = lengths.min(0), lengths.max(0)
        yield "length", shortest < (self.min_words or 1)
        yield "length", longest > (self.max_words or longest)
        if self.max_ratio:
            yield "ratio", longest > self.max_ratio * shortest

    def _count(self, batch: Batch, faults: Faults) -> None:
        for position in np.flatnonzero(faults != _KEPT).tolist():
            reason = REASONS[faults[position]]
            self.removed[reason] += 1
            if self.removed[reason] <= EXAMPLES_PER_REASON:
                segment = batch.segment(position)
                why = self._why(reason, segment)
                self.examples.append(Example(reason, segment, self._position + position, why))
        self._position += len(faults)

    def _why(self, reason: str, segment: Segment) -> str:
        sides = zip(segment.texts, self.langs, strict=True)
        lengths = ", ".join(f"{self.length_of(text, lang)} in {lang}" for text, lang in sides)
        if reason == "length":
            most = self.max_words or "any number"
            return f"words: {lengths}; allowed: {self.min_words or 1} to {most}"
        if reason == "ratio":
            return f"words: {lengths}; allowed: {self.max_ratio:g} times the other side's"
        if reason == "language" and self.language_filter:
            (wrong,) = self.language_filter.wrong_languages([[text] for text in segment.texts])
            return f"not {' or '.join(wrong)}"
        if reason == "own_filter" and self.refuser_of:
            return self.refuser_of(segment) or ""
        return ""


def _mark(faults: Faults, reason: str, holds: NDArray[np.bool_]) -> None:
    np.minimum(faults, REASONS.index(reason), out=faults, where=holds)
