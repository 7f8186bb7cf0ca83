"""The one place where a source sentence gets its tags, and the neighbours that prime it."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.tags import AFTER_NEIGHBOURS, BETWEEN_NEIGHBOURS, SPARE_SLOTS, Tagging
from mtadapt.encoding.vocabulary import Vocabulary


class Pair(NamedTuple):
    source: list[int]
    target: list[int]

    def after(self, prime: "Pair") -> "Pair":
        return Pair(prime.source + self.source, prime.target + self.target)


class Framing:
    def __init__(
        self, vocabulary: Vocabulary, langs: Sequence[str], slots: Container[int] | None = None
    ) -> None:
        """A model that knows only some `slots` is given no others."""
        self.vocabulary, self.langs = vocabulary, langs
        self._slots = range(SPARE_SLOTS) if slots is None else slots
        self.can_prime = AFTER_NEIGHBOURS in self._slots
        self._tags = cache(self._tag_ids)

    def source(self, ids: list[int], tagging: Tagging, section: str = "US") -> list[int]:
        return self._tags(tagging, section) + ids

    def prime(self, neighbours: Iterable[Pair]) -> Pair:
        """`f1 * … * fm ||` and `e1 * … * em ||`, which are empty if there is no neighbour."""
        prime = Pair([], [])
        for side, lang, sentences in zip(
            prime, self.langs, zip(*neighbours, strict=True), strict=False
        ):
            between, after = self.vocabulary[lang].slot_ids([BETWEEN_NEIGHBOURS, AFTER_NEIGHBOURS])
            for ids in sentences:
                side.extend([*ids, between])
            side[-1] = after
        return prime

    def encode(self, lines: Sequence[str], side: int = 0) -> list[list[int]]:
        return self.vocabulary[self.langs[side]].encode(lines, self.langs[side])

    def decode(self, ids: Iterable[int], side: int = 1) -> str:
        return self.vocabulary[self.langs[side]].decode(ids, self.langs[side])

    def pairs(self, segments: Sequence[Segment], tagging: Tagging) -> list[Pair]:
        sides = (
            self.encode([segment.texts[side] for segment in segments], side) for side in (0, 1)
        )
        return [
            Pair(self.source(source, tagging, segment.section), target)
            for segment, source, target in zip(segments, *sides, strict=True)
        ]

    def _tag_ids(self, tagging: Tagging, section: str) -> list[int]:
        known = (slot for slot in tagging.slots(section) if slot in self._slots)
        return self.vocabulary[self.langs[0]].slot_ids(known)
