"""A glossary: finding its terms in a source, and telling whether a translation has them."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from mtadapt.errors import UserError
from mtadapt.translator.bilingual_files import Entry, read_terms
from mtadapt.translator.flags import Fault
from mtadapt.translator.terms.plurals import may_inflect, singulars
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


class _Found(NamedTuple):
    first: int
    last: int
    """The numbers of its words, of which this is one too far."""
    term: Term
    is_plural: bool


class Glossary:
    def __init__(self, terms: Iterable[Term], langs: Sequence[str]) -> None:
        """Of two terms with one source, the later counts."""
        self._langs = langs
        self._terms = {_pattern(term.source): term for term in terms}
        self._by_file: dict[Path, list[Term]] = {}
        # `WHO` and `who` may both be terms, and the one in capitals is tried first.
        self._patterns: dict[Words, list[Words]] = {}
        for pattern in sorted(self._terms):
            self._patterns.setdefault(_folded(pattern), []).append(pattern)
        self._starts = {key[:length] for key in self._patterns for length in range(1, len(key) + 1)}

    @classmethod
    def read(cls, path: Path, langs: Sequence[str]) -> Self:
        return cls.read_all([path], langs)

    @classmethod
    def read_all(cls, paths: Sequence[Path], langs: Sequence[str]) -> Self:
        """Read several files into one glossary. Where they disagree, the later file counts."""
        by_file = {path: _terms_of(path, *read_terms(path, langs)) for path in paths}
        glossary = cls((term for terms in by_file.values() for term in terms), langs)
        glossary._by_file = by_file
        return glossary

    def pairs(self) -> list[tuple[str, str]]:
        """Each term with its translations, as a glossary's file gives them."""
        return [(term.source, BETWEEN_FORMS.join(term.forms)) for term in self._terms.values()]

    def find(self, source: str) -> list[Occurrence]:
        """Find the terms that a translation must use. Where they overlap, the longest counts."""
        return self._occurrences(source)[0]

    def to_show(self, source: str) -> tuple[tuple[str, str], ...]:
        """For a prompt: each term that the source has, even as a plural, with its first form."""
        required, plurals = self._occurrences(source)
        terms = dict.fromkeys(found.term for found in sorted(required + plurals))
        return tuple((term.source, term.forms[0]) for term in terms)

    def drawn_at_random(self, source: str) -> tuple[tuple[str, str], ...]:
        """As many terms as `to_show` gives, whatever the source says, to be its control."""
        terms = list(self._terms.values())
        drawn = Random(source).sample(terms, min(len(self.to_show(source)), len(terms)))
        return tuple((term.source, term.forms[0]) for term in drawn)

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
        return _unused(self.find(source), translation)

    def faults(self, source: str, translation: str) -> list[Fault]:
        """Say which terms a translation lacks, with the plurals that could not be put into it."""
        required, plurals = self._occurrences(source)
        details = [
            f"{term.source} should be {' or '.join(term.forms)}"
            for term in _unused(required, translation)
        ]
        for start, end, term in plurals:
            if not any(self._has_inflected(form, translation) for form in term.forms):
                details.append(f"{source[start:end]} should be a form of {' or '.join(term.forms)}")
        return [Fault("term", detail) for detail in details]

    def warnings(self, sources: Collection[str], paths: Iterable[Path]) -> list[str]:
        """Say which of these files had no term for the sources, or seem the wrong way round."""
        warnings = []
        for path in paths:
            terms = self._by_file[path]
            turned = (Term(form, (term.source,)) for term in terms for form in term.forms)
            found = Glossary(terms, self._langs)._count_in(sources)
            if Glossary(turned, self._langs)._count_in(sources) > 3 * found:
                warnings.append(
                    f"The glossary {path} seems to be the wrong way round, as the text has its "
                    f"translations and not its terms. Put {self._langs[0]} first, or add a header."
                )
            elif not found:
                warnings.append(f"The glossary {path} matched nothing.")
        return warnings

    def _count_in(self, sources: Iterable[str]) -> int:
        return len({found.term for source in sources for found in self._found(_words(source))})

    def _occurrences(self, source: str) -> tuple[list[Occurrence], list[Occurrence]]:
        """Those that have a form to use, and the plurals for which the glossary gives none."""
        spans = [word.span() for word in WORD_OR_MARK.finditer(source)]
        required, plurals, taken = [], [], set[int]()
        every = sorted(self._found(_words(source)), key=lambda f: (f.first - f.last, f.is_plural))
        for first, last, term, is_plural in every:
            if not taken.isdisjoint(range(first, last)):
                continue
            taken.update(range(first, last))
            start, end = spans[first][0], spans[last - 1][1]
            if not is_plural:
                required.append(Occurrence(start, end, term))
            elif forms := self._plural_forms(term):
                required.append(Occurrence(start, end, Term(source[start:end], forms)))
            else:
                plurals.append(Occurrence(start, end, term))
        return sorted(required), sorted(plurals)

    def _found(self, words: Words) -> Iterator[_Found]:
        folded = _folded(words)
        readings = [(word, *singulars(word, self._langs[0])) for word in folded]
        for first in range(len(words)):
            keys: list[Words] = [()]
            for last in range(first + 1, len(words) + 1):
                longer = ((*key, word) for key in keys for word in readings[last - 1])
                keys = [key for key in longer if key in self._starts]
                if not keys:
                    break
                for key in keys:
                    for pattern in self._patterns.get(key, ()):
                        if _has_its_capitals(words[first:last], pattern):
                            is_plural = key != folded[first:last]
                            yield _Found(first, last, self._terms[pattern], is_plural)

    def _plural_forms(self, term: Term) -> tuple[str, ...]:
        """The forms that are the plural of another one."""

        def is_plural_of(form: Words, other: Words) -> bool:
            if form == other or len(form) != len(other):
                return False
            pairs = zip(form, other, strict=True)
            return all(base in (word, *singulars(word, self._langs[1])) for word, base in pairs)

        forms = {form: _folded(_words(form)) for form in term.forms}
        return tuple(
            form
            for form, words in forms.items()
            if any(is_plural_of(words, other) for other in forms.values())
        )

    def _has_inflected(self, form: str, translation: str) -> bool:
        wanted, words = _folded(_words(form)), _folded(_words(translation))
        return any(
            all(
                may_inflect(words[first + n], base, self._langs[1]) for n, base in enumerate(wanted)
            )
            for first in range(len(words) - len(wanted) + 1)
        )


def uses(term: Term, translation: str) -> Iterator[Range]:
    """Where the translation has one of the term's forms."""
    spans, words = [word.span() for word in WORD_OR_MARK.finditer(translation)], _words(translation)
    folded, first = _folded(words), 0
    patterns = sorted(map(_pattern, term.forms), key=len, reverse=True)
    keys = list(map(_folded, patterns))
    while first < len(words):
        lengths = (
            len(key)
            for key, pattern in zip(keys, patterns, strict=True)
            if folded[first : first + len(key)] == key
            and _has_its_capitals(words[first : first + len(key)], pattern)
        )
        length = next(lengths, 0)
        if length:
            yield spans[first][0], spans[first + length - 1][1]
        first += length or 1


def _unused(occurrences: Iterable[Occurrence], translation: str) -> list[Term]:
    wanted = Counter(occurrence.term for occurrence in occurrences)
    used = Counter({term: len(list(uses(term, translation))) for term in wanted})
    return list((wanted - used).elements())


def _terms_of(path: Path, entries: Iterable[Entry], lists_alternatives: bool) -> list[Term]:
    terms: dict[Words, Term] = {}
    lines: dict[Words, int] = {}
    for source, target, line in entries:
        forms = tuple(filter(None, (" ".join(f.split()) for f in target.split(BETWEEN_FORMS))))
        if max(len(_words(term)) for term in (source, *forms)) > MOST_WORDS or not forms:
            raise UserError(
                f"{path}, line {line}: a term has from 1 to {MOST_WORDS} words. "
                "If this is a translation memory, give it as one."
            )
        key = _pattern(source)
        lines.setdefault(key, line)
        earlier = terms.setdefault(key, Term(" ".join(source.split()), forms))
        if earlier.forms == forms or set(map(_pattern, earlier.forms)) == set(map(_pattern, forms)):
            continue
        either = tuple(dict.fromkeys([*earlier.forms, *forms]))
        if not lists_alternatives:
            raise UserError(
                f"{path}, lines {lines[key]} and {line}: '{source}' is both "
                f"'{BETWEEN_FORMS.join(earlier.forms)}' and '{target}'. Keep one, or allow "
                f"either in one row: {BETWEEN_FORMS.join(either)}"
            )
        terms[key] = earlier._replace(forms=either)
    return list(terms.values())


def _words(text: str) -> Words:
    found = WORD_OR_MARK.findall(text)
    return tuple(unicodedata.normalize("NFKC", word).translate(_ALIKE) for word in found)


def _folded(words: Words) -> Words:
    return tuple(word.casefold() for word in words)


def _pattern(term: str) -> Words:
    """A term's words in lower case, but for those in capitals, which match by case."""
    return tuple(word if _is_in_capitals(word) else word.casefold() for word in _words(term))


def _is_in_capitals(word: str) -> bool:
    return word.isupper() and sum(map(str.isupper, word)) > 1


def _has_its_capitals(words: Words, pattern: Words) -> bool:
    """A plural's ending may follow them, as in `URLs`."""
    pairs = zip(words, pattern, strict=True)
    return all(word.startswith(wanted) for word, wanted in pairs if _is_in_capitals(wanted))
