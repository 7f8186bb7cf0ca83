"""Finding what a text holds that is no language: placeholders, addresses, options and layout."""

import re
from collections.abc import Iterator

import regex

from mtadapt.translator.markup.inline import (
    RAISING_TAGS,
    Code,
    Piece,
    Pieces,
    Role,
    merged,
    read_aloud,
)
from mtadapt.translator.markup.sentences import MARK

_PRINTF_TAIL = r"[-+#0']*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh|ll|[hlzjtL])?[diouxXeEfFgGcspm@r]"
IN_ORDER = regex.compile(rf"%{_PRINTF_TAIL}|\{{(?:[:!][^{{}}]*)?\}}")
"""A placeholder that takes the next argument, and so may not change places with another."""
PRINTF = regex.compile(rf"%%|(?<!\d)%(?:\d+\$|\(\w+\))?{_PRINTF_TAIL}")
_PLACEHOLDERS = (
    rf"{PRINTF.pattern}|(?<!\d)%L?\d\d?(?!\d)",
    r"[$%]?(?P<braces>\{(?:[^{}]{1,200}+|(?&braces)){0,40}+\})|\$[A-Z_]{2,}\b",
    r"\b(?:https?://|ftp://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]'’»]",
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+",
    r"(?<![\w-])--[a-z][\w-]*|\\[a-zA-Z]+|\b[A-Za-z][A-Za-z0-9]*+(?:_[A-Za-z0-9]++)+",
    # Private characters, of which `sentences` uses these planes to stand for words.
    MARK.pattern,
)
PLACEHOLDER = regex.compile("|".join(_PLACEHOLDERS))
# Two spaces in mid-sentence are a slip, unless the line starts as option help does.
_SLIP = r"(?<=[\p{L}\d,])  (?=[\p{Ll}\d])(?<!(?:^|\n)\P{L}[^\n]{0,60})"
_CODE = regex.compile(
    r"(?P<tag><(?P<closes>/)?(?P<name>[A-Za-z][\w:.-]{0,40}|\d{1,3})(?:\s[\w:-]+=[^<>]{0,500})?/?>)"
    rf"|(?P<word>{PLACEHOLDER.pattern})"
    r"|(?P<wrap>(?<=[\p{L},]) ?\r?\n(?=\p{Ll}))"
    rf"|(?P<layout>(?=[ \t\r\n]{{2}})(?!{_SLIP})[ \t\r\n]+|[\t\r\n])"
)
# Every code has one of these, which are many times quicker to look for.
_SIGN_OF_A_CODE = re.compile(r"[%{$@\\_<\t\r\n\U000f0000-\U0010ffff]|://|www\.|--|  ")


def has_codes(text: str) -> bool:
    return bool(_SIGN_OF_A_CODE.search(text) and _CODE.search(text))


def protected(pieces: Pieces, placeholders: bool = True) -> Pieces:
    """Put a code in place of each piece of layout, placeholder, and tag that is written as text."""
    cut = merged(part for piece in merged(pieces) for part in _cut(piece, placeholders))
    closed = {piece.name for piece in cut if isinstance(piece, Code) and piece.role is Role.CLOSES}
    for position, piece in enumerate(cut):
        if not isinstance(piece, Code) or not piece.is_text:
            continue
        # `<file>` in a usage message
        if piece.role is Role.OPENS and piece.name not in closed:
            cut[position] = Code(Role.WORD, text=piece.text, is_text=True)
    return cut


def role_at(pieces: Pieces, position: int) -> Role:
    code = pieces[position]
    assert isinstance(code, Code)
    if code.role is not Role.UNTOLD:
        return code.role
    before = read_aloud(pieces[max(position - 3, 0) : position])[-1:]
    after = read_aloud(pieces[position + 1 : position + 4])[:1]
    is_glued = before.isalnum() or after.isalnum() or before in (".", "!", "?")
    return Role.POINT if is_glued else Role.WORD


def _cut(piece: Piece, placeholders: bool) -> Iterator[Piece]:
    if isinstance(piece, Code):
        yield piece
        return
    position = 0
    for found in _CODE.finditer(piece):
        if not placeholders and (found["tag"] or found["word"]) and not MARK.search(found[0]):
            continue
        yield piece[position : found.start()]
        name = found["name"] or ""
        yield Code(
            _role(found),
            name=f"<{name}>",
            text=found[0],
            is_text=True,
            may_be_raised=name.lower() in RAISING_TAGS or name.isdigit(),
        )
        position = found.end()
    yield piece[position:]


def _role(found: regex.Match) -> Role:
    if found["tag"] and found["name"] == "br":
        return Role.BREAK
    if found["tag"] and not found[0].endswith("/>"):
        return Role.CLOSES if found["closes"] else Role.OPENS
    return Role.WRAP if found["wrap"] else Role.BREAK if found["layout"] else Role.WORD
