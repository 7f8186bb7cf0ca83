"""HTML as the tags and text that it is written with, each with its place in the file.

It follows the standard's tokeniser. Python's own tells no attribute's place, and takes quadratic
time over tags that are never closed.
"""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from typing import Literal, NamedTuple

_VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"),
    *("source", "track", "wbr"),
}
_END_OF_RAW_TEXT = {
    name: re.compile(rf"</{name}[\s/>]", re.IGNORECASE | re.ASCII)
    for name in ("script", "style", "textarea", "title", "xmp")
}
_OPENING = re.compile(r"<(?:(/?)([A-Za-z][^\s/>]*)|!--|!\[CDATA\[|[!?]|/(?!$))", re.ASCII)
_CLOSING = {"<!--": re.compile(r"--!?>"), "<![CDATA[": re.compile(r"\]\]>")}
_BRACKET = re.compile(">")
_ATTRIBUTE = re.compile(
    r"""[\s/]*+([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""", re.ASCII
)
_TAG_END = re.compile(r"[\s/]*+>", re.ASCII)
REFERENCE = re.compile(r"&#?\w{1,32};?", re.ASCII)
Kind = Literal["start", "end", "void", "text", "other", "unclosed"]


class Attribute(NamedTuple):
    start: int
    end: int
    """Of its name and value together."""
    written: str

    @property
    def value(self) -> str:
        return decoded(self.written)


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int
    name: str = ""
    """Of a tag."""
    text: str = ""
    """As it is written, with its character references."""
    attributes: Mapping[str, Attribute] = {}

    def get(self, attribute: str) -> str:
        return self.attributes[attribute].value if attribute in self.attributes else ""


def tokens_of(html: str, offset: int = 0) -> Iterator[Token]:
    """Cut all of `html` into tokens, whose places count from `offset`.

    Markup that never ends takes in the rest, as it does in a browser, and is `unclosed`.
    """
    done = 0
    while opening := _OPENING.search(html, done):
        if opening.start() > done:
            yield _text(html, done, opening.start(), offset)
        token = _tag(html, opening, offset) if opening[2] else _declaration(html, opening, offset)
        done = token.end - offset
        if token.kind != "start" or token.name not in _END_OF_RAW_TEXT:
            yield token
        elif closing := _END_OF_RAW_TEXT[token.name].search(html, done):
            yield from (token, _text(html, done, closing.start(), offset))
            done = closing.start()
        else:
            yield token._replace(kind="unclosed", end=offset + len(html))
            return
    if done < len(html):
        yield _text(html, done, len(html), offset)


def decoded(text: str) -> str:
    return REFERENCE.sub(lambda reference: unescape(reference[0]), text)


def _text(html: str, start: int, end: int, offset: int) -> Token:
    return Token("text", offset + start, offset + end, text=html[start:end])


def _tag(html: str, opening: re.Match[str], offset: int) -> Token:
    name, position, start = opening[2].lower(), opening.end(), offset + opening.start()
    attributes: dict[str, Attribute] = {}
    while found := _ATTRIBUTE.match(html, position):
        position, value = found.end(), found[2] or found[3] or found[4] or ""
        attribute = Attribute(offset + found.start(1), offset + position, value)
        attributes.setdefault(found[1].lower(), attribute)
    end = _TAG_END.match(html, position)
    if not end:
        return Token("unclosed", start, offset + len(html), name)
    if opening[1]:
        return Token("end", start, offset + end.end(), name)
    is_void = name in _VOID or end[0].endswith("/>")
    return Token("void" if is_void else "start", start, offset + end.end(), name, "", attributes)


def _declaration(html: str, opening: re.Match[str], offset: int) -> Token:
    end = _CLOSING.get(opening[0], _BRACKET).search(html, opening.start() + 2)
    start = offset + opening.start()
    if not end:
        return Token("unclosed", start, offset + len(html))
    return Token("other", start, offset + end.end())
