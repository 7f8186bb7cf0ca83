"""Which parts of a page are to be translated, by the elements that they stand in."""

import re
from collections import Counter
from typing import NamedTuple

from mtadapt.documents.formats.html_tokens import Token
from mtadapt.languages import language_among

INLINE = {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "button", "cite", "code", "data"),
    *("del", "dfn", "em", "font", "i", "img", "input", "ins", "kbd", "label", "mark", "math"),
    *("nobr", "output", "picture", "q", "rb", "rp", "rt", "ruby", "s", "samp", "small", "source"),
    *("span", "strike", "strong", "sub", "sup", "svg", "time", "tt", "u", "var", "wbr"),
}
CODE, ICON, READING, SENT = "in code", "naming an icon", "in ruby readings", "sent by a form"
FORMULA, PICTURE, UNSEEN = "in formulas", "in pictures", "unseen"
NOT_READ = (ICON, READING, PICTURE)
_REFUSED, _FOREIGN = 'marked translate="no"', "in another language"
_KEPT = {
    "style": UNSEEN,
    "script": "in scripts",
    **dict.fromkeys(("pre", "code", "kbd", "samp", "var", "tt", "xmp"), CODE),
    **dict.fromkeys(("rt", "rp"), READING),
    "textarea": SENT,
    "svg": PICTURE,
    "math": FORMULA,
}
_ICON_FONT = re.compile(r"material-(?:icons|symbols)[\w-]*|google-symbols")
_ICON_CLASS = re.compile(r"(?:[\w-]*-)?(?:icon|symbol)s?", re.IGNORECASE)
_ICON_NAME = re.compile(r"\s*[a-z0-9_-]+\s*")
_LANGUAGE = re.compile(r"(?!und|mul)[a-z]{2,3}(?:[-_][\w-]+)?", re.IGNORECASE | re.ASCII)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.IGNORECASE)
# An element whose end tag may be left out, and the start tags that then end it.
_ENDED_BY = {
    "p": {"p", "div", "ul", "ol", "dl", "li", "table", "pre", "blockquote", "section", "hr"}
    | {"dt", "dd", "td", "th", "tr", "form", "figure", "article", "aside", "nav", "footer"}
    | {f"h{level}" for level in range(1, 7)},
    "li": {"li"},
    "option": {"option", "optgroup"},
    "tr": {"tr"},
    **{name: {"dt", "dd"} for name in ("dt", "dd")},
    **{name: {"td", "th", "tr"} for name in ("td", "th")},
    **{name: {"rb", "rt", "rp"} for name in ("rb", "rt", "rp")},
}


class Scope(NamedTuple):
    """What holds within an element."""

    kept: str = ""
    """Why its text is not translated, if it is not."""
    is_inline: bool = False
    """Whether the outermost element that is kept can stand within a sentence."""
    keeps_lines: bool = False


class Scoped(NamedTuple):
    token: Token
    scope: Scope
    """A tag has that of its own element."""
    is_described: bool = False
    """Whether a tag's attributes are translated, as even those of an icon are."""


class Scopes:
    """Follows the elements that are open, from one token to the next."""

    def __init__(self, source: str, outer: Scope | None = None) -> None:
        self._source = source
        self._open = [("", outer or Scope())]
        self._counts = Counter[str]()

    @property
    def current(self) -> Scope:
        return self._open[-1][1]

    def after(self, token: Token, following_text: str = "") -> Scoped:
        if token.kind in ("start", "void"):
            return self._opened(token, following_text)
        scope = self.current
        while token.kind == "end" and self._counts[token.name]:
            name, scope = self._close()
            if name == token.name:
                break
        return Scoped(token, scope)

    def _opened(self, token: Token, text: str) -> Scoped:
        while token.name in _ENDED_BY.get(self._open[-1][0], ()):
            self._close()
        around, stated = self.current, self._stated(token)
        is_icon = _is_icon(token, text)
        kept = stated or (ICON if is_icon else _KEPT.get(token.name, ""))
        scope = Scope(
            around.kept if stated and around.kept else kept,
            around.is_inline if around.kept else is_icon or token.name in INLINE,
            around.keeps_lines or bool(_KEEPS_LINES.search(token.get("style"))),
        )
        if token.kind == "start":
            self._open.append((token.name, scope))
            self._counts[token.name] += 1
        return Scoped(token, scope, not stated)

    def _stated(self, token: Token) -> str:
        """Why the element is kept, by its attributes or by those around it."""
        around, language = self.current.kept, language_of(token)
        choice = token.get("translate").lower()
        if choice == "no" or "notranslate" in token.get("class").split():
            return _REFUSED
        if language and not language_among(language, [self._source]):
            return _FOREIGN
        is_wanted = "translate" in token.attributes and choice in ("", "yes")
        return "" if is_wanted or (language and around == _FOREIGN) else around

    def _close(self) -> tuple[str, Scope]:
        self._counts[self._open[-1][0]] -= 1
        return self._open.pop()


def language_of(token: Token) -> str | None:
    return language_in(token.get("lang") or token.get("xml:lang"))


def language_in(value: str) -> str | None:
    return value.strip() if _LANGUAGE.fullmatch(value.strip()) else None


def _is_icon(token: Token, text: str) -> bool:
    """An icon font draws a word such as `home` as a picture."""
    classes = token.get("class").split()
    if token.name.endswith("-icon") or any(map(_ICON_FONT.fullmatch, classes)):
        return True
    is_named_so = token.name in ("i", "span") and any(map(_ICON_CLASS.fullmatch, classes))
    return is_named_so and bool(_ICON_NAME.fullmatch(text))
