"""A passage: running text with inline codes, as every document format hands it over."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

RAISING_TAGS = ("sup", "sub", "a", "span", "small", "font")
"""The HTML elements that raise or lower their text, or that a style sheet often makes do so."""


class Role(Enum):
    OPENS = auto()
    CLOSES = auto()
    POINT = auto()
    """Takes no part in the sentence, as a bookmark or a footnote's mark."""
    WORD = auto()
    """Stands for a word that must not change, as `%s` or a piece of code."""
    UNTOLD = auto()
    """A word if it stands apart from its neighbours, and otherwise a point."""
    WRAP = auto()
    """A line's end in place of a space."""
    BREAK = auto()
    """No sentence runs across it."""


@dataclass(frozen=True, eq=False)
class Code:
    role: Role
    markup: str = ""
    """As the file spells it."""
    name: str = ""
    """The same for a code that opens and the one that closes it."""
    text: str = ""
    """What a reader sees of it."""
    is_text: bool = False
    """Whether the file has it as text, as `%s`, and not as markup."""
    may_be_raised: bool = False
    """Whether the text after it may be a superscript or a subscript, for all that is known."""
    stands_for: tuple["Piece", ...] = ()
    """The pieces that it takes the place of while the sentence is translated."""


Piece = str | Code
Pieces = list[Piece]


class Plural(NamedTuple):
    """Which form of a message with plurals a passage is for."""

    singular: str
    plural: str
    """The message's two sources, as the file has them."""
    number: int
    """The smallest count above 0 that the form is for, or else 0."""


class Earlier(NamedTuple):
    """What a message was before its source changed."""

    source: str
    translation: str


class Passage(NamedTuple):
    """What a format hands over to be translated: a message, a unit, a paragraph or a cue."""

    pieces: Pieces
    place: str
    """How a person finds it, as in `line 12`."""
    context: str | None = None
    """What tells it from others with the same text, as `msgctxt`. None if its format has none."""
    plural: Plural | None = None
    syntax: frozenset[str] = frozenset()
    """What its flags or its file say that its text is written in, as `c-format`."""
    earlier: Earlier | None = None
    is_plain_text: bool = False


def partners(codes: Sequence[Code]) -> dict[Code, Code]:
    """The code that closes each opening one. Of two pairs that overlap, only the first counts."""
    found: dict[Code, Code] = {}
    still_open: list[Code] = []
    for code in codes:
        if code.role is Role.OPENS:
            still_open.append(code)
        elif code.role is Role.CLOSES and any(opening.name == code.name for opening in still_open):
            while still_open[-1].name != code.name:
                still_open.pop()
            found[still_open.pop()] = code
    return found


def merged(pieces: Iterable[Piece]) -> Pieces:
    """With each run of text as one piece."""
    result: Pieces = []
    for is_text, run in groupby(filter(None, pieces), lambda piece: isinstance(piece, str)):
        group = list(run)
        result += ["".join(map(str, group))] if is_text else group
    return result


def with_placeholders_as_text(pieces: Iterable[Piece]) -> Pieces:
    return merged(p.text if isinstance(p, Code) and p.is_text else p for p in pieces)


def written(pieces: Iterable[Piece], escape: Callable[[str], str] = str) -> str:
    whole = with_placeholders_as_text(pieces)
    return "".join(escape(piece) if isinstance(piece, str) else piece.markup for piece in whole)


def read_aloud(pieces: Iterable[Piece]) -> str:
    """The text alone."""
    return "".join(map(_as_read, pieces))


def as_shown(pieces: Iterable[Piece]) -> str:
    """The text with all that its file has as text too, such as line breaks, for a reviewer."""
    return read_aloud(with_placeholders_as_text(pieces))


def _as_read(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece
    if piece.role in (Role.WRAP, Role.BREAK):
        return " "
    return "" if piece.role in (Role.OPENS, Role.CLOSES) else piece.text
