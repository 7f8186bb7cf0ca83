"""HTML, whole or in part. Every byte that is not text or a description stays as it is."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import groupby

from mtadapt.documents.formats.html_tokens import (
    INLINE,
    Token,
    tokens_of,
    with_attribute,
    with_scopes,
)
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.languages import as_tag
from mtadapt.translator.markup.inline import (
    RAISING_TAGS,
    Code,
    Passage,
    Piece,
    Role,
    written,
)

_DESCRIPTIONS = ("alt", "title", "placeholder", "aria-label")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_ROLES = {"start": Role.OPENS, "end": Role.CLOSES}
_OTHER_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*(?!utf-?8)\w""", re.IGNORECASE)


def translate(document: Document, translate: Translate) -> bytes:
    text = document.text()
    body = text.removeprefix("\ufeff")
    try:
        tokens = tokens_of(body)
    except AssertionError as error:
        raise UserError(f"{document.name} is no valid HTML ({error}).") from error
    source, target = map(as_tag, document.langs)
    for number, token in enumerate(tokens):
        if (token.kind, token.name) == ("start", "html"):
            # RFC 6497's tag for a machine translation.
            marked = with_attribute(token.markup, "lang", f"{target}-t-{source}-t0-und")
            if "xml:lang" in dict(token.attributes):
                marked = with_attribute(marked, "xml:lang", f"{target}-t-{source}-t0-und")
            tokens[number] = token._replace(markup=marked)
    (html,) = translated([tokens], translate)
    is_declared_otherwise = any(
        t.name == "meta" and _OTHER_CHARSET.search(t.markup) for t in tokens
    )
    encoding = "ascii" if is_declared_otherwise and text.isascii() else "utf-8"
    return (text.removesuffix(body) + html).encode(encoding, "xmlcharrefreplace")


def translated(fragments: Sequence[Sequence[Token]], translate: Translate) -> list[str]:
    scoped = [list(with_scopes(tokens)) for tokens in fragments]
    describe(scoped, translate)
    cut = [list(_cut(tokens)) for tokens in scoped]
    answers = iter(translate([p for parts in cut for p in parts if isinstance(p, Passage)]))
    as_text = partial(escape, quote=False)
    return [
        "".join(p if isinstance(p, str) else written(next(answers).pieces, as_text) for p in parts)
        for parts in cut
    ]


def describe(fragments: Sequence[list[Token]], translate: Translate) -> None:
    """Translate the attributes that people read, in place."""
    found = [
        (tokens, number, name, Passage([value], f"line {token.line}"))
        for tokens in fragments
        for number, token in enumerate(tokens)
        for name, value in token.attributes
        if value and not token.is_kept and _is_read(token, name)
    ]
    answers = translate([passage for *_, passage in found])
    for (tokens, number, name, _), outcome in zip(found, answers, strict=True):
        markup = with_attribute(tokens[number].markup, name, outcome.text)
        tokens[number] = tokens[number]._replace(markup=markup)


def inline_pieces(tokens: Sequence[Token]) -> Iterator[Piece]:
    for is_kept, run in groupby(tokens, lambda token: token.is_kept):
        if is_kept:
            kept = list(run)
            markup, text = "".join(t.markup for t in kept), "".join(t.text for t in kept)
            yield Code(Role.WORD, markup, text=text)
        else:
            yield from map(inline_piece, run)


def inline_piece(token: Token) -> Piece:
    if token.kind == "text":
        return _SPACES.sub(" ", token.text)
    if token.kind == "void" and token.name != "wbr":
        return Code(Role.BREAK if token.name == "br" else Role.UNTOLD, token.markup)
    role = _ROLES.get(token.kind, Role.POINT)
    return Code(role, token.markup, token.name, may_be_raised=token.name in RAISING_TAGS)


def _is_read(token: Token, attribute: str) -> bool:
    others = dict(token.attributes)
    if attribute == "content":
        return token.name == "meta" and others.get("name") == "description"
    if attribute == "value":
        return token.name == "input" and others.get("type") in ("submit", "button", "reset")
    return attribute in _DESCRIPTIONS and token.name != "link"


def _cut(tokens: Sequence[Token]) -> Iterator[str | Passage]:
    """Into passages, and the markup between them."""
    for is_inline, group in groupby(tokens, lambda token: not token.name or token.name in INLINE):
        run = list(group)
        said = [t for t in run if t.kind == "text" and t.text.strip() and not t.is_kept]
        markup = "".join(token.markup for token in run)
        if not is_inline or not said:
            yield markup
            continue
        pieces = list(inline_pieces(run))
        if isinstance(pieces[0], str):
            pieces[0] = pieces[0].lstrip(" ")
        if isinstance(pieces[-1], str):
            pieces[-1] = pieces[-1].rstrip(" ")
        yield markup.removesuffix(markup.lstrip(" \t\r\n"))
        yield Passage(pieces, f"line {said[0].line}")
        yield markup.removeprefix(markup.rstrip(" \t\r\n"))
