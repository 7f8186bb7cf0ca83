"""The inside of a Markdown paragraph, as text and as codes that keep their own spelling."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from mtadapt.documents.formats import html, html_scopes, html_tokens, markdown_rules
from mtadapt.documents.formats.html_attributes import changes_in, quoted
from mtadapt.documents.formats.html_scopes import Scoped, Scopes
from mtadapt.documents.formats.markdown_rules import CLOSING, SOURCE
from mtadapt.documents.formats.slots import Change, Slot, has_words
from mtadapt.documents.formats.templates import HOLDS_TEXT, MASK, OPENS_A_TAG, Page
from mtadapt.translator.markup.inline import (
    Code,
    Piece,
    Pieces,
    Role,
    merged,
    with_placeholders_as_text,
    written,
)

_ROLES = {
    **dict.fromkeys(("label", "line"), Role.BREAK),
    **dict.fromkeys(("mark", "attributes"), Role.POINT),
    **dict.fromkeys(("word", "shorthand", "tex", "math_inline", "math_inline_double"), Role.WORD),
}
_MOST_BRACKETS = 12
"""Within each other, in a link's text. One that is never closed is read that many times."""
_SHORTHAND, _EMPHASIS = "shorthand", "*"
_ACTIVE = re.compile(
    r"[\\`*\[\]|~^${}]|<(?=\S|$)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|=(?==)|!$|#(?=#* *$)"
)
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=#>:!?/%(])", re.MULTILINE)
_ESCAPED_EVERYWHERE = "\\`*_}[]()#+-.!>|"
"""Python-Markdown knows no other escapes but that of `{`, which a site's generator does not."""
_TITLE = re.compile(
    r"""(?<=\s)("(?>(?:\\.|[^"\\])*)"|'(?>(?:\\.|[^'\\])*)'|\((?>(?:\\.|[^()\\])*)\))\s*+\)?\Z""",
    re.DOTALL,
)


class Setting(NamedTuple):
    """What the place of some text asks of its spelling."""

    line: int
    is_paragraph: bool = False
    reserved: str = ""
    """Characters that would end it, as a bar ends a table's cell."""


class Inline:
    """Reads and writes the paragraphs of one page."""

    def __init__(self, page: Page) -> None:
        self.page, self._markdown = page, markdown_rules.parser(page.is_statement, _MOST_BRACKETS)
        self.environment: dict[str, Any] = {}
        """The page's link definitions, once its blocks have been parsed."""

    def slot(self, content: str, setting: Setting, start: int = 0) -> Slot:
        tokens = self.tokens(content)
        reading = _Reading(self, setting.line)
        pieces = reading.pieces(tokens)
        spell = partial(self._spelt, setting, _spellings(tokens))
        return Slot(start, start + len(content), pieces, setting.line, spell, reading.inner)

    def tokens(self, content: str) -> list[Token]:
        return self._markdown.inline.parse(content, self._markdown, self.environment, [])

    def title_in(self, markup: str, line: int, offset: int = 0) -> Iterator[Slot]:
        """Yield the title that ends a link or its definition."""
        if title := _TITLE.search(markup):
            pieces = merged(self.page.pieces(" ".join(unescapeAll(title[1][1:-1]).split())))
            start, end = offset + title.start(1), offset + title.end(1)
            yield Slot(start, end, pieces, line, lambda new: quoted(new).replace("\\", "&#92;"))

    def _spelt(self, setting: Setting, spellings: dict[int, str], pieces: Pieces) -> str | None:
        """The plainest spelling that reads back as these pieces, since dialects differ on escapes.

        Emphasis that `*` cannot mark where it now stands, as beside a quote, is written as HTML.
        """
        for wanted in (pieces, list(map(_with_html_tags, pieces))):
            for is_careful in (False, True):
                text = _written(wanted, spellings, setting, is_careful)
                if self._reads_as(text, wanted, setting):
                    return text
        self.page.document.skip(f"on line {setting.line}, where Markdown cannot hold the result")
        return None

    def _reads_as(self, text: str, pieces: Pieces, setting: Setting) -> bool:
        if setting.is_paragraph:
            # A paragraph may also change what the one above it is, or the mark of its list.
            blocks = self._markdown.parse(f"A\n\n{text}")
            types = [block.type for block in blocks if block.nesting > 0 or block.map]
            if types != ["paragraph_open", "inline"] * 2 or not text.strip("-*_+= "):
                return False
        elif text.endswith(" #") or not text.strip("#"):
            return False
        found = _Reading(self, setting.line, is_check=True).pieces(self.tokens(text))
        return _outline(found) == _outline(pieces)


class _Reading:
    """Turns the tokens of one paragraph into pieces."""

    def __init__(self, inline: Inline, line: int, is_check: bool = False) -> None:
        self._inline, self._page, self._line, self._is_check = inline, inline.page, line, is_check
        self._links: list[Token] = []
        self.inner: dict[Code, Sequence[Change]] = {}

    def pieces(self, tokens: Sequence[Token]) -> Pieces:
        tags = html.scoped(list(map(_as_html, tokens)), Scopes(self._page.document.langs[0]))
        pieces: Pieces = []
        pairs = zip(tokens, tags, strict=True)
        for reason, group in groupby(pairs, lambda pair: pair[1].scope.kept):
            run = list(group)
            if reason:
                pieces.append(self._kept(run))
                continue
            for token, tag in run:
                self._add(token, tag, pieces)
        return _with_lines(merged(pieces))

    def _kept(self, run: Sequence[tuple[Token, Scoped]]) -> Code:
        if not self._is_check:
            html.count_kept([tag for _, tag in run], self._page)
        markup = "".join(self._source(token) for token, _ in run)
        text = self._page.unmasked("".join(tag.token.text for _, tag in run))
        if run[0][1].scope.kept in html_scopes.NOT_READ:
            return Code(Role.POINT, markup)
        return Code(Role.WORD, markup, text=text)

    def _source(self, token: Token) -> str:
        if token.type in ("text", "html_inline"):
            return token.content
        if token.type in ("link_open", "link_close"):
            return self._link(token).markup
        if token.type in ("softbreak", "hardbreak"):
            return str(token.meta.get(SOURCE, "\n" if token.type == "softbreak" else "  \n"))
        return str(token.meta.get(SOURCE, token.markup))

    def _add(self, token: Token, tag: Scoped, pieces: Pieces) -> None:
        last = pieces[-1] if pieces else None
        if token.type in ("text", "text_special"):
            pieces += filter(None, self._page.pieces(token.content.replace("\n", " ")))
        elif token.type == "attributes" and isinstance(last, Code) and last.name != _SHORTHAND:
            # Attributes belong to the link, the picture or the code that they touch.
            pieces[-1] = joined = replace(last, markup=last.markup + token.meta[SOURCE])
            self.inner[joined] = self.inner.pop(last, ())
        else:
            pieces.append(code := self._code(token))
            if not self._is_check:
                self.inner[code] = list(self._inner(token, tag, code))
        if not self._is_check and token.type == "attributes":
            self._page.document.skip("in attributes", bool(HOLDS_TEXT.search(token.meta[SOURCE])))

    def _code(self, token: Token) -> Code:
        if token.type in ("link_open", "link_close"):
            return self._link(token)
        source = self._source(token)
        if token.type == "html_inline":
            return html.code_of(_as_html(token), source)
        if token.type == "code_inline":
            return Code(Role.WORD, source, text=self._page.unmasked(token.content))
        if token.type in ("image", "note"):
            return Code(Role.UNTOLD if token.type == "image" else Role.POINT, source, token.type)
        if token.nesting:
            role = Role.OPENS if token.nesting > 0 else Role.CLOSES
            is_raised = token.tag in ("sup", "sub")
            return Code(role, source, _EMPHASIS + token.tag, may_be_raised=is_raised)
        role = _ROLES.get(token.type, Role.BREAK)
        text = self._page.unmasked(source) if role is Role.WORD else ""
        return Code(role, source, token.type, text)

    def _link(self, token: Token) -> Code:
        if token.nesting > 0:
            self._links.append(token)
            return Code(Role.OPENS, "[", "link", may_be_raised=True)
        return Code(Role.CLOSES, self._links.pop().meta[CLOSING], "link")

    def _inner(self, token: Token, tag: Scoped, code: Code) -> Iterator[Change]:
        if token.type == "html_inline" and tag.is_described:
            yield from changes_in(tag.token, self._page, self._line)
        if token.type in ("image", "note"):
            slot = self._inline.slot(token.content, Setting(self._line, reserved="[]"), 2)
            closing = token.meta.get(CLOSING, "")
            yield slot if code.markup.endswith(closing) else _labelled(slot, code.markup, closing)
        if token.type in ("image", "link_close") and code.markup.endswith(")"):
            closing = token.meta.get(CLOSING, code.markup)
            yield from self._inline.title_in(closing, self._line, len(code.markup) - len(closing))


def _labelled(slot: Slot, markup: str, closing: str) -> Slot:
    """A picture that is its own label needs the label once its text changes."""

    def spell(pieces: Pieces) -> str | None:
        text = slot.spell(pieces)
        return text and text + closing

    return replace(slot, end=len(markup), spell=spell)


def _as_html(token: Token) -> html_tokens.Token:
    if token.type == "html_inline":
        return next(html_tokens.tokens_of(token.content))
    text = token.content if token.type in ("text", "text_special") else ""
    return html_tokens.Token("text", 0, 0, text=text)


def _with_lines(pieces: Pieces) -> Pieces:
    """A line's end is a space. But badges, the terms of a definition, displayed formulas, and a
    template tag above or below the text keep their lines.
    """
    codes = (piece for piece in pieces if isinstance(piece, Code))
    if not has_words(pieces) or any(c.name == "line" and ":" in c.markup for c in codes):
        return pieces
    alone = {
        place
        for place, piece in enumerate(pieces)
        if isinstance(piece, Code)
        if piece.name == "math_inline_double"
        or (place in (0, len(pieces) - 1) and MASK.fullmatch(piece.markup))
    }
    return merged(
        " " if _is_a_line_end(piece) and alone.isdisjoint((place - 1, place + 1)) else piece
        for place, piece in enumerate(pieces)
    )


def _is_a_line_end(piece: Piece) -> bool:
    return isinstance(piece, Code) and piece.name == "softbreak"


def _spellings(tokens: Sequence[Token]) -> dict[int, str]:
    """The characters that the source always escapes, which some dialect may need."""
    bare = set("".join(token.content for token in tokens if token.type == "text"))
    return {
        ord(token.content): token.markup
        for token in tokens
        if token.type == "text_special" and len(token.content) == 1
        if token.content not in bare and token.content != token.markup
        if token.content not in " \n.!-" and not token.content.isalnum()
    }


def _written(pieces: Pieces, spellings: dict[int, str], setting: Setting, is_careful: bool) -> str:
    always = {**spellings, **{ord(c): _escaped(c) for c in setting.reserved}}

    def spelt(text: str) -> str:
        active = {found.start() for found in _ACTIVE.finditer(text)} if is_careful else ()
        characters = (
            always.get(ord(c)) or (_escaped(c) if n in active else c) for n, c in enumerate(text)
        )
        return OPENS_A_TAG.sub("&#123;", "".join(characters))

    # An address must stay as it is to be made a link of.
    raw = [Code(p.role, p.text) if isinstance(p, Code) and _is_an_address(p) else p for p in pieces]
    text = written([p.replace("\n", " ") if isinstance(p, str) else p for p in raw], spelt)
    text = text.strip(" ")
    if is_careful and setting.is_paragraph:
        return _OPENS_A_BLOCK.sub(lambda found: found[1] + _escaped(found[2]), text)
    return text


def _escaped(character: str) -> str:
    if character in _ESCAPED_EVERYWHERE:
        return f"\\{character}"
    return {"<": "&lt;", "&": "&amp;", '"': "&quot;"}.get(character, f"&#{ord(character)};")


def _is_an_address(code: Code) -> bool:
    return code.is_text and code.text.startswith(("http", "www.")) and "\\" not in code.text


def _with_html_tags(piece: Piece) -> Piece:
    if isinstance(piece, str) or not piece.name.startswith(_EMPHASIS):
        return piece
    tag = piece.name.removeprefix(_EMPHASIS)
    tag = "del" if tag == "s" else tag
    return Code(piece.role, f"</{tag}>" if piece.role is Role.CLOSES else f"<{tag}>")


def _as_text(piece: Piece) -> Piece:
    """An emoji that touches a word does no harm as text, and `\\[a\\]` may be escaped text."""
    if isinstance(piece, Code) and piece.name in (_SHORTHAND, "tex"):
        return unescapeAll(piece.markup)
    return piece


def _outline(pieces: Pieces) -> list[str]:
    """What two readings must agree in."""
    parts = (
        "".join(piece.split()) if isinstance(piece, str) else piece.markup.strip()
        for piece in with_placeholders_as_text(map(_as_text, pieces))
    )
    return list(filter(None, parts))
