"""A glossary: finding its terms in a source, and telling whether a translation has them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from mtadapt.errors import UserError
from mtadapt.translator.bilingual_files import Entry, read_entries
from mtadapt.words import WORD_OR_MARK

BETWEEN_FORMS = "|"
MOST_WORDS = 30
_ALIKE = str.maketrans("’‐‑", "'--")
Words = tuple[str, ...]
Range = tuple[int, int]


class Term(NamedTuple):
    source: str
    forms: tuple[str, ...]
    """Any of them may translate it."""


class Occurrence(NamedTuple):
    start: int
    end: int
    term: Term


class Glossary:
    def __init__(self, entries: Iterable[Entry], name: object = "The glossary") -> None:
        self._terms: dict[Words, Term] = {}
        lines: dict[Words, int] = {}
        for source, target, line in entries:
            forms = tuple(filter(None, map(str.strip, target.split(BETWEEN_FORMS))))
            if max(len(_words(own)) for own in (source, *forms)) > MOST_WORDS or not forms:
                raise UserError(
                    f"{name}, line {line}: a term has from 1 to {MOST_WORDS} words. "
                    "If this is a translation memory, give it as one."
                )
            earlier = self._terms.setdefault(key := _words(source), Term(source, forms))
            if set(map(_words, earlier.forms)) != set(map(_words, forms)):
                raise UserError(
                    f"{name}, lines {lines[key]} and {line}: '{source}' is both "
                    f"'{BETWEEN_FORMS.join(earlier.forms)}' and '{target}'. Keep one, or allow "
                    f"either in one row: {BETWEEN_FORMS.join([*earlier.forms, *forms])}"
                )
            lines.setdefault(key, line)
        self._lengths = sorted(set(map(len, self._terms)), reverse=True)

    @classmethod
    def read(cls, path: Path, langs: Sequence[str]) -> Self:
        return cls(read_entries(path, langs, "glossary"), path)

    def pairs(self) -> list[tuple[str, str]]:
        """Each term with its translations, as a glossary's file gives them."""
        return [(term.source, BETWEEN_FORMS.join(term.forms)) for term in self._terms.values()]

    def find(self, source: str) -> list[Occurrence]:
        """Where terms overlap, the longest counts."""
        spans, words = [own.span() for own in WORD_OR_MARK.finditer(source)], _words(source)
        found, taken = [], set[int]()
        for length in self._lengths:
            for first in range(len(words) - length + 1):
                term = self._terms.get(words[first : first + length])
                if term and taken.isdisjoint(own := range(first, first + length)):
                    taken.update(own)
                    found.append(Occurrence(spans[first][0], spans[own[-1]][1], term))
        return sorted(found)

    def links(self, source: str, translation: str) -> list[tuple[Range, Range]]:
        """Where each term that occurs once stands, in the source and in its translation."""
        found = self.find(source)
        times = Counter(own.term for own in found)
        used = ((own, list(uses(own.term, translation))) for own in found if times[own.term] == 1)
        return [(own[:2], places[0]) for own, places in used if len(places) == 1]

    def unused(self, source: str, translation: str) -> list[Term]:
        """A term is listed as many times as the translation lacks it."""
        wanted = Counter(own.term for own in self.find(source))
        used = Counter({term: len(list(uses(term, translation))) for term in wanted})
        return list((wanted - used).elements())


def uses(term: Term, translation: str) -> Iterator[Range]:
    """Where the translation has one of the term's forms."""
    spans, words = [own.span() for own in WORD_OR_MARK.finditer(translation)], _words(translation)
    forms, first = sorted(map(_words, term.forms), key=len, reverse=True), 0
    while first < len(words):
        length = next((len(own) for own in forms if words[first : first + len(own)] == own), 0)
        if length:
            yield spans[first][0], spans[first + length - 1][1]
        first += length or 1


def _words(text: str) -> Words:
    found = WORD_OR_MARK.findall(text)
    return tuple(unicodedata.normalize("NFKC", own).casefold().translate(_ALIKE) for own in found)
