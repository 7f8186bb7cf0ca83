"""How a team writes quotes, apostrophes, ellipses and the spaces around them, found by counting."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

import regex

from mtadapt.corpora.corpus import Corpus
from mtadapt.languages import UNSPACED

MOST_LINES_COUNTED = 20_000
SPACES = " \u00a0\u202f\u2009"
_PAIRS = ("«»", "“”", "„“", "„”", "»«", "””", "「」", '""', "‘’", "''")
_APOSTROPHES = "'’"
_SPACE, _LETTER = f"[{SPACES}]", rf"(?:(?!{UNSPACED})\w)"
# Private characters stand for placeholders.
_END_OF_A_WORD = rf"[\p{{L}}\p{{M}}\p{{N}}\p{{Co}}%)\]>»”“\"{_APOSTROPHES}]"
_NO_WORD_FOLLOWS = r"(?=[\s)»”]|$)"


def _quotation(pair: str) -> str:
    opening, closing = pair[0], pair[1]
    inside = f"[^{pair}]"
    if closing in _APOSTROPHES:
        inside = rf"(?:{inside}|(?<=\p{{L}}){closing}(?=\p{{L}}))"
    padding = f"{_SPACE}?" if pair == "«»" else ""
    text = rf"(?!\s)(?P<quoted>{inside}{{1,500}}?)(?<!\s)"
    spaced = rf"(?P<inner>{_SPACE}){text}{_SPACE}"
    return f"{opening}(?:{spaced}|(?P<inner>{padding}){text}{padding}){closing}"


SIGN = regex.compile(
    rf"(?P<quotation>(?<!{_LETTER})(?:{'|'.join(map(_quotation, _PAIRS))})(?!{_LETTER}|[\]}}]))"
    # A word of code, with the strings that it holds.
    r"""|(?<!\S)(?=\S{0,80}?(?:[=\\@{]|://|&#?\w+;|\["|\w\(["')]))(?:"[^"]{0,500}"|\S)+"""
    rf"|(?<=\p{{L}})(?P<apostrophe>[{_APOSTROPHES}])(?=[\p{{L}}\p{{Co}}%«“\"])"
    # After capitals, as in `FILE...`, or after a bracket, dots mean that an argument may recur.
    rf"|(?<=[\p{{Ll}}\p{{Lo}}\p{{Co}}»”])(?P<before>{_SPACE}?)(?P<ellipsis>…|\.\.\.){_NO_WORD_FOLLOWS}"
    # But `C:` is a drive.
    rf"|(?<={_END_OF_A_WORD})(?<!\b[A-Z](?=:))(?P<before>{_SPACE}?)"
    rf"(?P<mark>[:;]|[?!]{{1,3}}){_NO_WORD_FOLLOWS}"
)
"""Finds each thing that a convention rules, and passes over code."""


class Typography(NamedTuple):
    """What a body of text mostly writes. None stands for too little evidence."""

    quotes: str | None = None
    """The opening and the closing one."""
    inside_quotes: str | None = None
    apostrophe: str | None = None
    ellipsis: str | None = None
    before_ellipsis: str | None = None
    before_colon: str | None = None
    before_other_marks: str | None = None
    """Before a semicolon, a question mark and an exclamation mark, which are rare one by one."""

    @classmethod
    def of_lines(cls, lines: Iterable[str]) -> Self:
        """Take each form that has a majority too large for chance."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for name, form in chain.from_iterable(map(_forms, lines)):
            counts[name][form] += 1
        chosen = {name: _majority(counts[name]) for name in cls._fields}
        chosen["inside_quotes"] = _majority(counts[f"inside {chosen['quotes']}"])
        return cls(**chosen)

    @classmethod
    def of_corpora(cls, corpora: Sequence[Corpus], lang: str) -> Self:
        """Count on lines that are spread evenly over these corpora."""
        step = sum(corpus.lines for corpus in corpora) // MOST_LINES_COUNTED + 1
        lines = chain.from_iterable(corpus.side(lang) for corpus in corpora)
        return cls.of_lines(islice(lines, 0, None, step))

    def or_else(self, other: "Typography") -> "Typography":
        """Take from the other convention what this one leaves open."""
        if self.quotes not in (None, other.quotes):
            other = other._replace(inside_quotes=None)
        return other._replace(**{k: form for k, form in self._asdict().items() if form is not None})


def _forms(text: str) -> Iterator[tuple[str, str]]:
    for sign in SIGN.finditer(text):
        if sign["quotation"]:
            quotes = sign[0][0] + sign[0][-1]
            yield from (("quotes", quotes), (f"inside {quotes}", sign["inner"]))
        elif sign["apostrophe"]:
            yield "apostrophe", sign["apostrophe"]
        elif sign["ellipsis"]:
            yield from (("ellipsis", sign["ellipsis"]), ("before_ellipsis", sign["before"]))
        elif sign["mark"]:
            yield "before_colon" if sign["mark"] == ":" else "before_other_marks", sign["before"]


def _majority(counts: Counter[str]) -> str | None:
    """It must lead all the others together by twice what tosses of a coin would."""
    for form, count in counts.most_common(1):
        if 2 * count - counts.total() >= 2 * counts.total() ** 0.5:
            return form
    return None
