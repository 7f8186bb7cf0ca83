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
            if max(len(_words(term)) for term in (source, *forms)) > MOST_WORDS or not forms:
                raise UserError(
                    f"{name}, line {line}: a term has from 1 to {MOST_WORDS} words. "
                    "If this is a translation memory, give it as one."
                )
            key = _words(source)
            earlier = self._terms.setdefault(key, Term(source, forms))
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

    @classmethod
    def read_all(cls, paths: Sequence[Path], langs: Sequence[str]) -> Self:
        """Read several files into one glossary."""
        entries = (entry for path in paths for entry in read_entries(path, langs, "glossary"))
        return cls(entries, " and ".join(map(str, paths)))

    def pairs(self) -> list[tuple[str, str]]:
        """Each term with its translations, as a glossary's file gives them."""
        return [(term.source, BETWEEN_FORMS.join(term.forms)) for term in self._terms.values()]

    def find(self, source: str) -> list[Occurrence]:
        """Where terms overlap, the longest counts."""
        spans, words = [word.span() for word in WORD_OR_MARK.finditer(source)], _words(source)
        found, taken = [], set[int]()
        for length in self._lengths:
            for first in range(len(words) - length + 1):
                term = self._terms.get(words[first : first + length])
                positions = range(first, first + length)
                if term and taken.isdisjoint(positions):
                    taken.update(positions)
                    found.append(Occurrence(spans[first][0], spans[positions[-1]][1], term))
        return sorted(found)

    def links(self, source: str, translation: str) -> list[tuple[Range, Range]]:
        """Where each term that occurs once stands, in the source and in its translation."""
        found = self.find(source)
        times = Counter(occurrence.term for occurrence in found)
        places = {term: list(uses(term, translation)) for term in times if times[term] == 1}
        return [
            ((start, end), places[term][0])
            for start, end, term in found
            if len(places.get(term, ())) == 1
        ]

    def unused(self, source: str, translation: str) -> list[Term]:
        """A term is listed as many times as the translation lacks it."""
        wanted = Counter(occurrence.term for occurrence in self.find(source))
        used = Counter({term: len(list(uses(term, translation))) for term in wanted})
        return list((wanted - used).elements())


def uses(term: Term, translation: str) -> Iterator[Range]:
    """Where the translation has one of the term's forms."""
    spans, words = [word.span() for word in WORD_OR_MARK.finditer(translation)], _words(translation)
    forms, first = sorted(map(_words, term.forms), key=len, reverse=True), 0
    while first < len(words):
        length = next((len(form) for form in forms if words[first : first + len(form)] == form), 0)
        if length:
            yield spans[first][0], spans[first + length - 1][1]
        first += length or 1


def _words(text: str) -> Words:
    found = WORD_OR_MARK.findall(text)
    return tuple(unicodedata.normalize("NFKC", word).casefold().translate(_ALIKE) for word in found)
