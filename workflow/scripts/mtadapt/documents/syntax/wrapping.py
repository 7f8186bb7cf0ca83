"""Laying a translation out as its source was: wrapped to the same width, in the same columns."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from mtadapt.translator.markup.inline import Code, Pieces, Role
from mtadapt.words import HAN_OR_KANA

# No line starts with French punctuation, or with what would make it an item of a list.
_BETWEEN_WORDS = regex.compile(
    rf"( (?<![« ] ) *+(?![:;!?»%]|[-*+>#–] )|(?<={HAN_OR_KANA.pattern}|[，。、])"
    rf"(?={HAN_OR_KANA.pattern}))"
)


@dataclass(frozen=True, eq=False)
class Paragraph(Code):
    """The start of wrapped text, which runs to the next line's end."""

    role: Role = Role.BREAK
    width: int = 0
    line_break: str = "\n"
    """With the indent of the line after it."""


@dataclass(frozen=True, eq=False)
class Column(Code):
    """The spaces before a column."""

    role: Role = Role.BREAK
    ends_at: int = 0


def width_of(text: str) -> int:
    """In a terminal's columns."""
    text = text.expandtabs()
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def laid_out(pieces: Pieces) -> Pieces:
    result: Pieces = []
    column, paragraph, has_words = 0, None, False
    for space, word in _words(pieces):
        if isinstance(space, Column):
            space = replace(space, text=" " * max(space.ends_at - column, 2))  # noqa: PLW2901
        gap, text = space if isinstance(space, str) else space.text, _text(word)
        if isinstance(space, Paragraph):
            paragraph, has_words = space, False
        elif "\n" in gap:
            paragraph = None
        elif paragraph and has_words and text and _after(column, gap + text) > paragraph.width:
            gap = paragraph.line_break
            space = Code(Role.BREAK, text=gap, is_text=True)  # noqa: PLW2901
        result += [space, *word]
        column, has_words = _after(column, gap + text), has_words or bool(text)
    return result


def _words(pieces: Pieces) -> Iterator[tuple[str | Code, Pieces]]:
    """What may not be parted, each with the space before it."""
    space: str | Code = ""
    word: Pieces = []
    for piece in pieces:
        if isinstance(piece, str):
            first, *rest = _BETWEEN_WORDS.split(piece)
            word.append(first)
            for next_space, text in zip(rest[::2], rest[1::2], strict=True):
                yield space, word
                space, word = next_space, [text]
        elif piece.role is Role.BREAK and piece.is_text and not piece.text.strip():
            yield space, word
            space, word = piece, []
        else:
            word.append(piece)
    yield space, word


def _text(pieces: Pieces) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)


def _after(column: int, text: str) -> int:
    _, line_end, rest = text.rpartition("\n")
    if line_end:
        return width_of(rest)
    return column - column % 8 + width_of(" " * (column % 8) + rest)
