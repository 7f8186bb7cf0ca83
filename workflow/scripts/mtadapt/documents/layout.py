"""Cutting a document into the segments to translate, and what stays as it is around them."""

import re
import textwrap
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mtadapt.corpora.reading.headings import heading_key, looks_like_heading
from mtadapt.corpora.reading.running_text import at_headings, opening_label, sentences_of

Layout = Literal["paragraphs", "lines", "wrapped"]
"""In plain text, a line stands by itself, as a paragraph or a segment, unless it is wrapped."""

_NUMBERING = r"\(?(?:\d{1,2}(?:\.\d+)*|[a-z])\)|\d{1,2}(?:\.\d+)*\."
_MARKER = rf"(?:[-*+•–>]|\[[ xX]\]|#{{1,6}}|{_NUMBERING})[^\S\n]"
_MARGINS = re.compile(rf"(\s*(?:{_MARKER}\s*)*)(.*\S|)(\s*)", re.DOTALL)
_SOFT_BREAK = re.compile(rf"(?<=\S)[ \r]*\n *(?=\S)(?!{_MARKER})")
_LETTER = re.compile(r"[^\W\d_]")
LEAST_WRAPPED_WIDTH = 40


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


def unwrapped(text: str) -> str:
    return _SOFT_BREAK.sub(" ", text)


def wrapped_like(original: str, text: str) -> str:
    width = max(LEAST_WRAPPED_WIDTH, *map(len, original.splitlines() or [""]))
    line_end = "\r\n" if "\r\n" in original else "\n"

    def wrap(line: re.Match[str]) -> str:
        margins = _MARGINS.fullmatch(line[0])
        assert margins
        indent = " " * len(margins[1])
        lines = textwrap.wrap(
            line[0],
            width,
            subsequent_indent=indent,
            expand_tabs=False,
            replace_whitespace=False,
            break_on_hyphens=False,
        )
        return line_end.join(lines)

    return re.sub(r"[^\r\n]+", wrap, text)
