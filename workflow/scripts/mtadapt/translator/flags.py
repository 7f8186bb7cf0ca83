"""What a reviewer must check in a translation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mtadapt.metrics.numbers import number_faults

Kind = Literal[
    "number",
    "term",
    "omission",
    "empty",
    "loop",
    "character",
    "markup",
    "untranslated",
    "refusal",
    "language",
]
_MEANINGS: dict[Kind, str] = {
    "number": "a number or dose was changed, dropped or invented",
    "term": "a term of the glossary is missing",
    "omission": "part of the sentence seems to be missing",
    "empty": "the translation is empty",
    "loop": "the translation repeats itself",
    "character": "a character was lost",
    "markup": "a tag or placeholder may be in the wrong place",
    "untranslated": "the text is still in the source language",
    "refusal": "the model seems to have declined to translate",
    "language": "the translation is in another language",
}
# Up to 60 characters four times in a row, or a longer phrase three times.
_LOOP = re.compile(r"(\S.{1,59}?)(?:\W{0,2}\1){3}|(\S.{11,119}?)(?:\W{0,2}\2){2}")
# The digits of `%2$s`, `%-10s`, `%1` and `{0}` are no numbers, and a translation may add some.
_PLACEHOLDER_WITH_DIGITS = re.compile(
    r"(?<!\d)%(?:\d+\$|\(\w+\))?[-+#']?(?:[\d.]|\*(?:\d+\$)?){0,12}(?:<PRI\w+>|[A-Za-z])"
    r"|(?<!\d)%L?\d\d?(?!\d)|\{\d+\}"
)
_MOST_SEARCHED, _MOST_PLACES_NAMED = 3000, 5


class Fault(NamedTuple):
    kind: Kind
    detail: str


class Flag(NamedTuple):
    place: str
    kind: Kind
    detail: str
    source: str
    translation: str

    @property
    def reason(self) -> str:
        """What to check, as one line of words that a format can write into its file."""
        meaning = _MEANINGS[self.kind]
        return " ".join((f"{meaning}: {self.detail}" if self.detail else meaning).split())


def faults_of(source: str, translation: str, langs: Sequence[str]) -> Iterator[Fault]:
    if source.strip() and not translation.strip():
        yield Fault("empty", "")
        return
    before, after = (_PLACEHOLDER_WITH_DIGITS.sub("\ufffc", text) for text in (source, translation))
    yield from (Fault("number", fault) for fault in number_faults(before, after, langs))
    loop = _loop_in(translation)
    if loop and not _loop_in(source):
        yield Fault("loop", loop)


def summary(flags: Sequence[Flag]) -> str:
    segments = len({(flag.place, flag.source) for flag in flags})
    lines = [f"{segments:,} segment(s) to check:"]
    for kind, count in Counter(flag.kind for flag in flags).most_common():
        places = list(dict.fromkeys(flag.place for flag in flags if flag.kind == kind))
        named = ", ".join(places[:_MOST_PLACES_NAMED])
        if len(places) > _MOST_PLACES_NAMED:
            named += ", …"
        lines.append(f"  {count:,} × {_MEANINGS[kind]} ({named})")
    return "\n".join(lines)


def _loop_in(text: str) -> str:
    repeats = (found[1] or found[2] for found in _LOOP.finditer(text[:_MOST_SEARCHED]))
    return next((repeat.strip() for repeat in repeats if any(map(str.isalpha, repeat))), "")
