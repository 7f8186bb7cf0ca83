"""The filters that training text passes, with a count for each reason of rejection."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.language_id import LanguageIdentifier
from mtadapt.corpora.parallel import each_with_result
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import batched, count_words, exact_hash, fingerprint

REASONS = (
    "protected_document",
    "empty",
    "protected_sentence",
    "length",
    "ratio",
    "duplicate",
    "language",
)
EXAMPLES_PER_REASON = 20
BATCH_SIZE = 4096


@dataclass(frozen=True)
class Filters:
    duplicates: bool = False
    min_words: int = 1
    max_words: int | None = None
    max_ratio: float | None = None
    length_of: Callable[[str, str], int] = count_words
    """Takes a text and its language."""


@dataclass
class Protected:
    """The dev and test text that must stay out of training."""

    documents: set[str] = field(default_factory=set)
    sentences: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, corpus: Corpus) -> None:
        for segment in corpus.segments():
            if segment.named_document:
                self.documents.add(segment.document)
            for lang, text in zip(corpus.langs, segment.texts, strict=True):
                if not segment.heading and (mark := fingerprint(text)):
                    self.sentences[lang].add(mark)


class Cleaner:
    def __init__(
        self,
        langs: Sequence[str],
        filters: Filters,
        protected: Protected,
        identifier: LanguageIdentifier | None = None,
    ) -> None:
        self._langs = langs
        self._filters = filters
        self._protected = protected
        self._identifier = identifier
        self._seen = Seen()
        self.removed: Counter[str] = Counter(dict.fromkeys(REASONS, 0))
        self.examples: list[tuple[str, Segment]] = []

    def clean(self, segments: Iterable[Segment], processes: int = 1) -> Iterator[Segment]:
        batches = batched(segments, BATCH_SIZE)
        for batch, faults in each_with_result(self._faults, batches, processes):
            if self._filters.duplicates:
                self._mark_duplicates(batch, faults)
            for segment, fault in zip(batch, faults, strict=True):
                if fault:
                    self._reject(fault, segment)
                else:
                    yield segment

    def _faults(self, batch: list[Segment]) -> list[str | None]:
        """All that a line shows by itself."""
        faults = list(map(self._cheap_fault, batch))
        if self._identifier:
            for side, lang in enumerate(self._langs):
                texts = [
                    "" if fault or segment.heading else segment.texts[side]
                    for segment, fault in zip(batch, faults, strict=True)
                ]
                for position in self._identifier.foreign(texts, lang):
                    faults[position] = "language"
        return faults

    def _mark_duplicates(self, batch: list[Segment], faults: list[str | None]) -> None:
        positions = [
            position
            for position, segment in enumerate(batch)
            if faults[position] in (None, "language") and not segment.heading
        ]
        is_first = self._seen.add([exact_hash(batch[position].texts) for position in positions])
        for position in compress(positions, ~is_first):
            faults[position] = "duplicate"

    def _cheap_fault(self, segment: Segment) -> str | None:
        if segment.named_document in self._protected.documents:
            return "protected_document"
        # Every document has the same headings, and so do the test sets.
        return None if segment.heading else self._sentence_fault(segment.texts)

    def _sentence_fault(self, texts: tuple[str, ...]) -> str | None:
        if not all(texts):
            return "empty"
        sides = list(zip(texts, self._langs, strict=True))
        for text, lang in sides:
            if (protected := self._protected.sentences[lang]) and fingerprint(text) in protected:
                return "protected_sentence"
        filters = self._filters
        lengths = [filters.length_of(text, lang) for text, lang in sides]
        shortest, longest = min(lengths), max(lengths)
        if shortest < filters.min_words or longest > (filters.max_words or longest):
            return "length"
        if filters.max_ratio and longest > filters.max_ratio * shortest:
            return "ratio"
        return None

    def _reject(self, reason: str, segment: Segment) -> None:
        self.removed[reason] += 1
        if self.removed[reason] <= EXAMPLES_PER_REASON:
            self.examples.append((reason, segment))
