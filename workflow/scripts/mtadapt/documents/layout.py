"""Cutting a document into the segments to translate, and what stays as it is around them."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mtadapt.corpora.reading.headings import heading_key, looks_like_heading
from mtadapt.corpora.reading.running_text import at_headings, opening_label, sentences_of
from mtadapt.languages import space_between_sentences

Layout = Literal["paragraphs", "lines", "wrapped"]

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
    line: int = 1


IsKnown = Callable[[str], bool]
"""Whether a memory has this text, which is then not split."""


@dataclass
class Cutter:
    langs: tuple[str, str]
    headings: Mapping[str, str]
    """Sections, by heading key."""
    usual_section: str

    def __post_init__(self) -> None:
        self.section = self.usual_section
        self._space = space_between_sentences(self.langs[1])

    def cut(
        self, text: str, layout: Layout, is_known: IsKnown = lambda _: False
    ) -> Iterator[str | Span]:
        """A heading's section runs to the next heading, or to two blank lines."""
        blank_lines = 0
        for number, line in enumerate(re.findall(r"[^\n]*\n|[^\n]+", text), 1):
            blank_lines = 0 if line.strip() else blank_lines + 1
            if blank_lines > 1:
                self.section = self.usual_section
            if layout == "lines":
                body = line.rstrip("\r\n")
                self._note_heading(body)
                yield from (Span(body, self.section, number), line[len(body) :])
            else:
                for cell in re.split(r"(\t)", line):
                    for part in self.paragraph(cell, is_known):
                        yield part._replace(line=number) if isinstance(part, Span) else part

    def paragraph(self, text: str, is_known: IsKnown) -> Iterator[str | Span]:
        margins = _MARGINS.fullmatch(text)
        assert margins
        before, body, after = margins.groups()
        for whole in filter(is_known, filter(None, (text.strip(), body))):
            self._note_heading(whole)
            before, _, after = text.rpartition(whole)
            yield from (before, Span(whole, self.section), after)
            return
        yield before
        for number, (passage, is_heading) in enumerate(self._passages(body)):
            yield self._space if number else ""
            if is_heading:
                self.section = self.headings.get(heading_key(passage), self.usual_section)
                yield from (Span(passage, self.section), ":" if self._space else "：")
            else:
                yield from self._sentences(passage)
        yield after

    def _passages(self, text: str) -> list[tuple[str, bool]]:
        """Each with whether it is a heading before a colon."""
        opening, label = [], opening_label(text)
        if label and heading_key(label[1]) in self.headings:
            opening, text = [(label[1], True)], text[label.end() :]
        return [passage for passage in (*opening, *at_headings(text)) if passage[0].strip()]

    def _sentences(self, passage: str) -> Iterator[str | Span]:
        self._note_heading(passage)
        for number, sentence in enumerate(sentences_of(passage, self.langs[0])):
            yield self._space if number else ""
            yield Span(sentence, self.section) if _LETTER.search(sentence) else sentence

    def _note_heading(self, text: str) -> None:
        if looks_like_heading(text):
            self.section = self.headings.get(heading_key(text), self.section)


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
