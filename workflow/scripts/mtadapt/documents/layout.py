"""Cutting a document into the segments to translate, and what stays as it is around them."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mtadapt.corpora.reading.headings import heading_key, looks_like_heading
from mtadapt.corpora.reading.running_text import at_headings, opening_label, sentences_of
from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.lines import MARKER, may_go_on
from mtadapt.translator.markup.inline import Passage

Layout = Literal["paragraphs", "lines", "wrapped"]
"""Of plain text. With `lines` each stands by itself, and with `wrapped` each goes on in the next.
`paragraphs` tells wrapped prose from lists and menus, as in a program's message."""

_MARGINS = re.compile(rf"(\s*(?:{MARKER}\s*)*)(.*\S|)(\s*)", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
LEAST_WRAPPED_WIDTH = 40
_MANY_LINES, _MOST_LINES = 50, 100


class Span(NamedTuple):
    """Text to translate."""

    text: str
    section: str


@dataclass
class Cutter:
    """Finds the sentences of one document's paragraphs, and follows its headings."""

    langs: Sequence[str]
    headings: Mapping[str, str]
    """Sections, by heading key."""
    usual_section: str
    is_section_fixed: bool = False
    memory: Container[str] = ()
    """The sources that a memory has, which are not split."""

    def __post_init__(self) -> None:
        self.section = self.usual_section

    def paragraph(self, text: str, spelt: Callable[[str], str] = str) -> Iterator[str | Span]:
        """Yield the text to translate, and the marks and figures before it that stay."""
        margins = _MARGINS.fullmatch(text)
        assert margins
        before, body, _ = margins.groups()
        for whole in (text.strip(), body):
            if whole and spelt(whole) in self.memory:
                self.note_heading(whole)
                yield from (text.rpartition(whole)[0], Span(whole, self.section))
                return
        yield before
        for passage, is_heading in self._passages(body):
            if is_heading:
                self._open_section(passage, self.usual_section)
                yield Span(passage, self.section)
                continue
            self.note_heading(passage)
            for sentence in sentences_of(passage, self.langs[0]):
                yield Span(sentence, self.section) if _LETTER.search(sentence) else sentence

    def _passages(self, text: str) -> list[tuple[str, bool]]:
        """Each with whether it is a heading before a colon."""
        opening, label = [], opening_label(text)
        if label and heading_key(label[1]) in self.headings:
            opening, text = [(label[1], True)], text[label.end() :]
        return [passage for passage in (*opening, *at_headings(text)) if passage[0].strip()]

    def note_heading(self, text: str) -> None:
        if looks_like_heading(text):
            self._open_section(text, self.section)

    def _open_section(self, heading: str, otherwise: str) -> None:
        if not self.is_section_fixed:
            self.section = self.headings.get(heading_key(heading), otherwise)


def passages_of(text: str, layout: Layout, placeholders: bool = True) -> Iterator[Passage]:
    """Cut plain text at the ends of lines that no sentence runs across."""
    lines = text.split("\n")
    syntax = set() if placeholders else {names.LITERAL}
    if layout == "wrapped":
        width = max(LEAST_WRAPPED_WIDTH, *(len(line.rstrip()) for line in lines))
        syntax.add(f"{names.WRAPPED_AT}{width}")
    first = 0
    for end, line in enumerate(lines, 1):
        following = lines[end] if end < len(lines) else ""
        goes_on = layout != "lines" and bool(line.strip() and following.strip())
        if goes_on and (layout == "paragraphs" or end - first >= _MANY_LINES):
            goes_on = may_go_on(line, following) and end - first < _MOST_LINES
        if not goes_on:
            passage = "\n".join(lines[first:end])
            yield Passage(
                [passage], f"line {first + 1}", syntax=frozenset(syntax), is_plain_text=True
            )
            first = end
