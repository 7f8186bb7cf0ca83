"""Reading a message by the syntaxes that it declares, and by those that are clear from its text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from mtadapt.documents.syntax import (
    access_keys,
    addresses,
    braces,
    commands,
    endings,
    icu,
    identifiers,
    lines,
    markdown,
    names,
    phrase,
    printf,
    restructured_text,
    tags,
    variables,
)
from mtadapt.documents.syntax.scanning import Message, Scan
from mtadapt.translator.markup.inline import Code, Pieces, Role
from mtadapt.translator.markup.placeholders import Placeholder
from mtadapt.translator.markup.sentences import MARK

_PRIVATE = regex.compile(MARK.pattern)


def _read_private(scan: Scan) -> None:
    """Such characters stand for words on the way to the model, so a text's own must be words."""
    scan.claim_all(_PRIVATE)


Reader = Callable[[Scan], None]
# Each with the characters of which a text needs one, unless it declares a syntax. An earlier one
# hides what it claims from the later ones.
_READERS: Sequence[tuple[Reader, str]] = (
    (_read_private, ""),
    (phrase.read, "{"),
    (printf.read, "%"),
    (icu.read, "{"),
    (braces.read, "{"),
    (restructured_text.read, "`:["),
    (variables.read, "$:@["),
    (markdown.read, "`["),
    (commands.read_lines, ""),
    (commands.read_quoted, "\"'”’"),
    (tags.read, "<"),
    (addresses.read, "./\\"),
    (markdown.read_emphasis, "*"),
    (tags.read_entities, "&"),
    (access_keys.read, "&_"),
    (identifiers.read, ""),
    (lines.read, ""),
    (endings.read, ".…&"),
)
_OF_LITERAL_TEXT = {_read_private, lines.read}
_OF_PROSE = _OF_LITERAL_TEXT | {
    *(printf.read, braces.read, variables.read, commands.read_quoted),
    *(tags.read, addresses.read, identifiers.read),
}
# Most lines have none of these, and are not read any further.
_SIGN_OF_SYNTAX = re.compile(
    r"[%{$@\\_<&`*|\[…\t\r\n\U000f0000-\U0010ffff]|  |--|::|\(\)|\([yY][/,]|\.[a-z./]|\w\+\w"
    rf"|(?<!\w)[-:/][A-Za-z/.]|^ |^.(?:, \S+)? [-=] |(?:Ctrl|Alt|Cmd)-|\b(?:{commands.PROGRAMS}) "
    r"|^(?i:usage|syntax|synopsis)|^[a-z_]+:\w"
)


def parsed(pieces: Pieces, syntax: frozenset[str], count: int | None = None) -> Message:
    """Put a code in place of all that is no language. `count` takes this form of a plural."""
    is_declared = bool(syntax - {names.PROSE})
    if not is_declared and not any(
        isinstance(p, str) and _SIGN_OF_SYNTAX.search(p) for p in pieces
    ):
        return Message(pieces)
    message = _scanned(pieces, syntax).message()
    return message if count is None else message._replace(pieces=_counted(message.pieces, count))


def has_codes(text: str) -> bool:
    return bool(text) and parsed([text], frozenset()).pieces != [text]


def placeholders_in(text: str, syntax: frozenset[str] = frozenset()) -> list[str]:
    """Those that a program fills in, in the order of the text."""
    claims = _scanned([text], syntax).claims
    spans = sorted(claim[:2] for claim in claims if isinstance(claim.meaning, Placeholder))
    return [text[start:end] for start, end in spans]


def _scanned(pieces: Pieces, syntax: frozenset[str]) -> Scan:
    scan, is_declared = Scan(pieces, syntax), bool(syntax - {names.PROSE})
    for read, signs in _READERS:
        if names.LITERAL in syntax and read not in _OF_LITERAL_TEXT:
            continue
        if names.PROSE in syntax and read not in _OF_PROSE:
            continue
        if is_declared or not signs or any(sign in scan.source for sign in signs):
            read(scan)
    return scan


def _counted(pieces: Pieces, count: int) -> Pieces:
    """The count is the last number before a word, as in `%d of %d files`, or else the only one."""
    values = [piece for piece in pieces if isinstance(piece, Code) and _is_filled_in(piece)]
    if any(isinstance(value, Placeholder) and value.count is not None for value in values):
        return pieces
    before_words = [
        piece
        for piece, after in pairwise(pieces)
        if isinstance(piece, Code) and isinstance(after, str) and re.match(r" \w", after)
        if (isinstance(piece, Placeholder) and piece.is_number) or values == [piece]
    ]
    if not before_words:
        return pieces
    last = before_words[-1]
    word = (
        last if isinstance(last, Placeholder) else Placeholder(text=last.text, stands_for=(last,))
    )
    return [replace(word, is_number=True, count=count) if p is last else p for p in pieces]


def _is_filled_in(code: Code) -> bool:
    """XLIFF has a tag in a placeholder's stead."""
    return isinstance(code, Placeholder) or code.role is Role.UNTOLD
