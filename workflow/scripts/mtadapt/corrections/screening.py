"""Which corrections and terms are left out, and why."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import shorten
from typing import TYPE_CHECKING

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.identifiers import LangidIdentifier
from mtadapt.corpora.language_filter import LanguageFilter
from mtadapt.corpora.text import one_line
from mtadapt.corrections.teaching import ProtectedSet, Teaching
from mtadapt.documents.checks.segments import fault_of_a_correction
from mtadapt.documents.document_translator import LONGEST_MESSAGE
from mtadapt.errors import UserError
from mtadapt.formats import inline_codes
from mtadapt.translator.markup.inline import Passage, Plural
from mtadapt.translator.terms.glossary import BETWEEN_FORMS, MOST_WORDS
from mtadapt.words import WORD_OR_MARK

if TYPE_CHECKING:
    from mtadapt.corpora.leaks import LeakIndex

EMPTY = "empty"
TOO_LONG = "too long"
NOT_TEXT = "not text"
BROKEN = "broken placeholders or tags"
WRONG_LANGUAGE = "in the wrong language"
OF_A_TEST_SET = "in a test set"
UNREVIEWED = "unreviewed"

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_MOST_EXAMPLES = 20


@dataclass
class Refusals:
    counts: Counter[str] = field(default_factory=Counter)
    """By reason, in words."""
    examples: dict[str, list[str]] = field(default_factory=dict)
    """The first few of each reason."""

    def add(self, reason: str, source: str, detail: str = "") -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= _MOST_EXAMPLES:
            shown = shorten(_NOT_TEXT.sub("?", source[:200]), 60, placeholder="…")
            self.examples.setdefault(reason, []).append(f'"{shown}"{detail and f" ({detail})"}')


class Leaks:
    """Finds the sets that a pair gives away, by the rule that cleaning follows."""

    def __init__(self, sets: Sequence[ProtectedSet], langs: Sequence[str]) -> None:
        self._sets, self._langs = sets, langs

    def set_in(self, pair: SavedPair) -> str | None:
        """Name the first one."""
        for side, index in enumerate(self._indexes):
            for leak in index.leaks_in(one_line(pair[:2][side])):
                return leak.place
        return None

    @cached_property
    def _indexes(self) -> list["LeakIndex[str]"]:
        if not self._sets:
            return []
        missing = [held.target for held in self._sets if not held.is_stored]
        if missing:
            raise UserError(
                "Dev and test lines are never learnt, but some of those sets have not been read "
                f"yet. Make them first: mtadapt run {' '.join(missing)}"
            )
        # An export has no such sets, and lacks what this imports.
        from mtadapt.corpora.leaks import LeakIndex  # noqa: PLC0415

        return [LeakIndex(lang, self._lines(lang)) for lang in self._langs]

    def _lines(self, lang: str) -> Iterator[tuple[str, str]]:
        for held in self._sets:
            corpus = Corpus(held.folder)
            for segment in corpus.segments([lang]) if lang in corpus.langs else ():
                if not segment.heading:
                    yield segment.texts[0], held.name


class Screen:
    def __init__(self, teaching: Teaching) -> None:
        self._langs, self._checks_language = teaching.description.langs, teaching.checks_language
        self._tests = Leaks([held for held in teaching.protected if held.is_test], self._langs)

    def corrections(self, pairs: Sequence[SavedPair], refusals: Refusals) -> list[SavedPair]:
        """Return the pairs that may be logged, and count the others."""
        kept = []
        for pair in pairs:
            if reason := _fault_of_text(pair):
                refusals.add(reason, pair.source)
            elif fault := _fault_of_codes(pair):
                refusals.add(BROKEN, pair.source, fault)
            elif test := self._tests.set_in(pair):
                refusals.add(OF_A_TEST_SET, pair.source, test)
            elif self._is_in_a_wrong_language(pair):
                refusals.add(WRONG_LANGUAGE, pair.source, self._why_wrong(pair))
            else:
                kept.append(pair)
        return kept

    def terms(self, terms: Sequence[tuple[str, str]], refusals: Refusals) -> list[SavedPair]:
        """A term's language is not checked, as many are names or loans."""
        kept = []
        for source, target in terms:
            forms = list(filter(None, (" ".join(f.split()) for f in target.split(BETWEEN_FORMS))))
            pair = SavedPair(" ".join(source.split()), BETWEEN_FORMS.join(forms))
            if reason := _fault_of_text(pair):
                refusals.add(reason, source)
            elif max(len(WORD_OR_MARK.findall(text)) for text in (source, *forms)) > MOST_WORDS:
                refusals.add(TOO_LONG, source)
            else:
                kept.append(pair)
        return kept

    def _is_in_a_wrong_language(self, pair: SavedPair) -> bool:
        sides = [[one_line(pair.source)], [one_line(pair.target)]]
        return self._checks_language and bool(self._language_filter.wrong_languages(sides)[0])

    def _why_wrong(self, pair: SavedPair) -> str:
        if pair.source.strip() == pair.target.strip():
            return "a copy of the source"
        swapped = SavedPair(pair.target, pair.source)
        return "" if self._is_in_a_wrong_language(swapped) else "its two sides seem swapped"

    @cached_property
    def _language_filter(self) -> LanguageFilter:
        return LanguageFilter(LangidIdentifier(), self._langs)


def _fault_of_text(pair: SavedPair) -> str | None:
    texts = (pair.source, pair.target, pair.context or "")
    if not pair.source.strip() or not pair.target.strip():
        return EMPTY
    if max(map(len, texts)) > LONGEST_MESSAGE:
        return TOO_LONG
    return NOT_TEXT if any(map(_NOT_TEXT.search, texts)) else None


def _fault_of_codes(pair: SavedPair) -> str | None:
    if pair.spellings and not pair.plural:
        source, target = pair.spellings[0]
        placed = {part for part in inline_codes.numbered_parts(target) if isinstance(part, int)}
        # Formatting may be dropped on purpose, but what stands alone stands for content.
        marks = source.split("\0")[1::2]
        for number, mark in enumerate(marks):
            if f"\0{mark}\0" == inline_codes.STANDALONE and number not in placed:
                return "a tag was lost"
    plural = Plural(*pair.plural) if pair.plural else None
    passage = Passage([pair.source], "", pair.context, plural, frozenset(pair.flags or ()))
    return fault_of_a_correction(passage, pair.target, is_message=pair.flags is not None)
