"""The filters that training text passes, with a count for each reason of rejection."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import xxhash

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.language_id import LanguageIdentifier
from mtadapt.corpora.text import batched, count_words, fingerprint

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
        self._seen_texts: set[int] = set()
        self.removed: Counter[str] = Counter(dict.fromkeys(REASONS, 0))
        self.examples: list[tuple[str, Segment]] = []

    def clean(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        for batch in batched(self._pass_cheap_filters(segments), BATCH_SIZE):
            foreign = self._foreign(batch)
            for position, segment in enumerate(batch):
                if position in foreign:
                    self._reject("language", segment)
                else:
                    yield segment

    def _pass_cheap_filters(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        for segment in segments:
            if segment.named_document in self._protected.documents:
                self._reject("protected_document", segment)
            # Every document has the same headings, and so do the test sets.
            elif not segment.heading and (reason := self._sentence_fault(segment.texts)):
                self._reject(reason, segment)
            else:
                yield segment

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
        if filters.duplicates:
            mark = xxhash.xxh3_64_intdigest("\t".join(texts).encode())
            if mark in self._seen_texts:
                return "duplicate"
            self._seen_texts.add(mark)
        return None

    def _foreign(self, batch: Sequence[Segment]) -> set[int]:
        foreign: set[int] = set()
        if self._identifier:
            for side, lang in enumerate(self._langs):
                texts = ["" if segment.heading else segment.texts[side] for segment in batch]
                foreign |= self._identifier.foreign(texts, lang)
        return foreign

    def _reject(self, reason: str, segment: Segment) -> None:
        self.removed[reason] += 1
        if self.removed[reason] <= EXAMPLES_PER_REASON:
            self.examples.append((reason, segment))
