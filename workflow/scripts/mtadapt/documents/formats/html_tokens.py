"""HTML as the tags and text that it is written with, so that all but the text can be kept."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal, NamedTuple

_VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"),
    *("track", "wbr"),
}
_NEVER_TRANSLATED = {
    *("script", "style", "pre", "code", "kbd", "samp", "var", "tt", "textarea", "svg", "math"),
}
INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em"),
    *("font", "i", "img", "input", "ins", "kbd", "mark", "math", "q", "s", "samp", "small"),
    *("span", "strike", "strong", "sub", "sup", "svg", "time", "tt", "u", "var", "wbr"),
}
# An element whose end tag may be left out, and the start tags that then end it.
_ENDED_BY = {
    "p": {"p", "div", "ul", "ol", "dl", "li", "table", "pre", "blockquote", "section", "hr"}
    | {f"h{level}" for level in range(1, 7)},
    "li": {"li"},
    "option": {"option", "optgroup"},
    "tr": {"tr"},
    **{name: {"dt", "dd"} for name in ("dt", "dd")},
    **{name: {"td", "th", "tr"} for name in ("td", "th")},
}
Kind = Literal["start", "end", "void", "text", "other"]


class Token(NamedTuple):
    kind: Kind
    markup: str
    line: int
    name: str = ""
    """Of a tag."""
    text: str = ""
    attributes: tuple[tuple[str, str | None], ...] = ()
    is_kept: bool = False
    """Whether it is in, or is a tag of, an element that is not translated."""


def tokens_of(html: str) -> list[Token]:
    """Their markup adds up to `html`."""
    parser = _Parser()
    parser.feed(html)
    parser.close()
    lines = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
    starts = [lines[token.line - 1] + column for column, token in parser.found]
    bounds = zip([0, *starts[1:]], [*starts[1:], len(html)], strict=True)
    found = [token for _, token in parser.found] or [Token("other", "", 1)]
    return [
        t._replace(markup=html[start:end]) for t, (start, end) in zip(found, bounds, strict=True)
    ]


def with_scopes(tokens: Iterable[Token]) -> Iterator[Token]:
    """Sets `is_kept`."""
    stack: list[tuple[str, bool]] = []
    counts = Counter[str]()
    for token in tokens:
        while token.kind == "start" and stack and token.name in _ENDED_BY.get(stack[-1][0], ()):
            counts[stack.pop()[0]] -= 1
        is_kept = bool(stack) and stack[-1][1]
        if token.kind in ("start", "void"):
            is_kept = _is_kept(token, is_kept)
        if token.kind == "start":
            stack.append((token.name, is_kept))
            counts[token.name] += 1
        while token.kind == "end" and counts[token.name]:
            name, is_kept = stack.pop()
            counts[name] -= 1
            if name == token.name:
                break
        yield token._replace(is_kept=is_kept)


def with_attribute(tag: str, name: str, value: str) -> str:
    """A start tag, with this attribute's value changed or added."""
    new = f'{name}="{escape(value)}"'
    for found in re.finditer(r"""(?<=\s)([^\s=/>]+)(\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""", tag):
        if found[1].lower() == name:
            return tag[: found.start()] + new + tag[found.end() :]
    return re.sub(r"\s*/?>$", lambda end: f" {new}{end[0]}", tag)


def _is_kept(token: Token, around: bool) -> bool:
    attributes = dict(token.attributes)
    stated = (attributes.get("translate", "inherit") or "yes").lower()
    is_refused = stated == "no" or "notranslate" in (attributes.get("class") or "").split()
    return is_refused or token.name in _NEVER_TRANSLATED or (around and stated != "yes")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[int, Token]] = []
        """With the column that each starts in."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("void" if tag in _VOID else "start", tag, "", attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("void", tag, "", attrs)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text", "", data)

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def _add(
        self,
        kind: Kind,
        name: str = "",
        text: str = "",
        attributes: Iterable[tuple[str, str | None]] = (),
    ) -> None:
        line, column = self.getpos()
        self.found.append((column, Token(kind, "", line, name, text, tuple(attributes))))
