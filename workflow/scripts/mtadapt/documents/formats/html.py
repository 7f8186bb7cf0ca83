"""HTML, whole or in part. Every byte that is not text or a description stays as it is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from mtadapt.documents.formats import html_scopes
from mtadapt.documents.formats.html_attributes import (
    SPACES,
    changes_in,
    escaped,
    quoted,
    states_language,
)
from mtadapt.documents.formats.html_scopes import INLINE, NOT_READ, READING, Scoped, Scopes
from mtadapt.documents.formats.html_tokens import REFERENCE, Token, decoded, tokens_of
from mtadapt.documents.formats.names import Document
from mtadapt.documents.formats.slots import Change, Slot, filled, has_words
from mtadapt.documents.formats.templates import Page
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.formats.splicing import Splice
from mtadapt.translator.markup.inline import RAISING_TAGS, Code, Pieces, Role, merged, written

_CONTROLS = ("a", "button", "label")
_ROLES = {"start": Role.OPENS, "end": Role.CLOSES}
_BLANKS = " \t\r\n\f\ufeff"
_OTHER_CHARSET = re.compile(r"""charset\s*=[\s"']*+(?!utf-?8)\w""", re.IGNORECASE)


def translate(document: Document, translate: Translate) -> bytes:
    page = Page(document)
    tokens = list(tokens_of(page.text))
    for token in tokens:
        _check(token, page)
    changes = list(changes_of(scoped(tokens, Scopes(document.langs[0])), page))
    html = page.unmasked(filled(page.text, changes, translate))
    metas = (page.text[token.start : token.end] for token in tokens if token.name == "meta")
    is_ascii = document.content.isascii() and any(map(_OTHER_CHARSET.search, metas))
    return html.encode("ascii" if is_ascii else "utf-8", "xmlcharrefreplace")


def scoped(tokens: Sequence[Token], scopes: Scopes) -> list[Scoped]:
    padded = [*tokens, Token("other", 0, 0)]
    return [scopes.after(token, following.text) for token, following in pairwise(padded)]


def changes_of(tokens: Sequence[Scoped], page: Page) -> Iterator[Change]:
    """Yield the slots of the running text, and what changes in the tags around it."""
    for reason, kept in groupby(tokens, lambda each: each.scope.kept):
        if reason not in ("", html_scopes.UNSEEN):
            count_kept(list(kept), page)
    before = None
    for is_inline, group in groupby(tokens, _is_inline):
        run = list(group)
        if is_inline:
            for stretch in _stretches(run):
                yield from _in_sentence(stretch, page, before)
        else:
            yield from _in_tags(run, page)
        before = run[-1].token


def count_kept(run: Sequence[Scoped], page: Page) -> None:
    """Count text that is not translated, unless it is code that a sentence has as a word."""
    scope = run[0].scope
    is_whole = run[-1].token.kind == "end" and all(map(_has_inline_name, run))
    is_word = scope.kept == html_scopes.CODE and scope.is_inline and is_whole
    if not is_word and has_words([decoded(each.token.text) for each in run]):
        page.document.skip(scope.kept)


def code_of(token: Token, markup: str) -> Code:
    """Give the code that stands for a tag or a comment within a sentence."""
    if token.kind == "void" and token.name not in ("wbr", "source"):
        return Code(Role.BREAK if token.name == "br" else Role.UNTOLD, markup)
    role = _ROLES.get(token.kind, Role.POINT)
    return Code(role, markup, token.name, may_be_raised=token.name in RAISING_TAGS)


def moved(changes: Iterable[Change], by: int) -> list[Change]:
    return [
        Splice(c.start + by, c.end + by, c.text)
        if isinstance(c, Splice)
        else replace(c, start=c.start + by, end=c.end + by)
        for c in changes
    ]


def spellings_in(text: str) -> dict[int, str]:
    """Find the characters that a text writes only as references, such as `&nbsp;`."""
    bare = set(REFERENCE.sub("", text))
    references = {decoded(found): found for found in REFERENCE.findall(text) if found[-1] == ";"}
    return {
        ord(character): reference
        for character, reference in references.items()
        if len(character) == 1 and character not in bare and character not in f"{_BLANKS}&<>#;"
        if not (character.isascii() and character.isalnum())
    }


def _check(token: Token, page: Page) -> None:
    if token.kind == "unclosed":
        opening = page.unmasked(page.text[token.start : token.start + 20]).split()[0]
        raise UserError(
            f"{page.document.name}, line {page.line_at(token.start)}: `{opening}` is never closed, "
            "so a browser would show nothing after it. Close it, or write its `<` as `&lt;`."
        )
    if token.name in ("html", "body"):
        page.document.require_language(html_scopes.language_of(token), 0)
    elif states_language(token):
        page.document.require_language(html_scopes.language_in(token.get("content")), 0)


def _is_inline(each: Scoped) -> bool:
    return each.scope.is_inline if each.scope.kept else _has_inline_name(each)


def _has_inline_name(each: Scoped) -> bool:
    return not each.token.name or each.token.name in INLINE


def _is_said(each: Scoped) -> bool:
    return not each.scope.kept and has_words([decoded(each.token.text)])


def _stretches(run: Sequence[Scoped]) -> list[Sequence[Scoped]]:
    """Links and buttons with no words between them, as in a menu, are no sentence."""
    depth = 0
    for each in run:
        if each.token.name in _CONTROLS:
            depth += {"start": 1, "end": -1}.get(each.token.kind, 0)
        elif depth <= 0 and _is_said(each):
            return [run]
    parted = groupby(run, lambda each: each.token.name in _CONTROLS and not each.scope.kept)
    return [list(stretch) for _, stretch in parted]


def _in_tags(run: Sequence[Scoped], page: Page) -> Iterator[Change]:
    for token, _, is_described in run:
        if is_described:
            yield from changes_in(token, page, page.line_at(token.start))


def _in_sentence(run: Sequence[Scoped], page: Page, before: Token | None) -> Iterator[Change]:
    if not any(map(_is_said, run)):
        yield from _in_tags(run, page)
        return
    read = [t for t, scope, _ in run if t.text.strip(_BLANKS) and scope.kept not in NOT_READ]
    start = read[0].end - len(read[0].text.lstrip(_BLANKS))
    end = read[-1].start + len(read[-1].text.rstrip(_BLANKS))
    pieces, inner = _pieces(run, page, start, end)
    spellings = spellings_in("".join(each.token.text for each in run))
    spell = partial(written, escape=lambda text: escaped(text).translate(spellings))
    slot = Slot(run[0].token.start, run[-1].token.end, pieces, page.line_at(start), spell, inner)
    if before and (before.kind, before.name) == ("start", "option"):
        yield _option(slot, before, run, page)
    else:
        yield slot


def _pieces(
    run: Sequence[Scoped], page: Page, start: int, end: int
) -> tuple[Pieces, dict[Code, list[Change]]]:
    """The words lie between `start` and `end`. The white space outside them stays as it is."""
    pieces: Pieces = []
    inner = {}
    for reason, group in groupby(run, lambda each: each.scope.kept):
        same = list(group)
        for part in [same] if reason else [[each] for each in same]:
            token, last = part[0].token, part[-1].token
            markup = page.text[token.start : last.end]
            if token.kind == "text" and not reason:
                pieces += _text(part[0], page, token.start <= start, token.end >= end)
                continue
            if reason:
                code = Code(Role.WORD, markup, text=page.unmasked(_read(part)))
                if reason == READING or last.end <= start or token.start >= end:
                    code = Code(Role.POINT, markup)
            else:
                code = code_of(token, markup)
            pieces.append(code)
            inner[code] = moved(_in_tags(part, page), -token.start)
    return merged(pieces), inner


def _text(each: Scoped, page: Page, is_early: bool, is_late: bool) -> Pieces:
    token = each.token
    start = token.end - len(token.text.lstrip(_BLANKS)) if is_early else token.start
    end = max(start, token.start + len(token.text.rstrip(_BLANKS))) if is_late else token.end
    text = decoded(token.text[start - token.start : end - token.start])
    pieces = list(page.pieces(text if each.scope.keeps_lines else SPACES.sub(" ", text)))
    return [*_layout(page.text[token.start : start]), *pieces, *_layout(page.text[end : token.end])]


def _read(run: Sequence[Scoped]) -> str:
    return SPACES.sub(" ", decoded("".join(each.token.text for each in run))).strip(" ")


def _layout(space: str) -> Pieces:
    return [Code(Role.POINT, space)] if space else []


def _option(slot: Slot, tag: Token, run: Sequence[Scoped], page: Page) -> Slot:
    """An option without a value sends its text, so the source becomes its value."""
    if "value" in tag.attributes:
        return slot
    opening = f" value={quoted(list(page.pieces(_read(run))))}>"
    return replace(slot, start=tag.end - 1, spell=lambda pieces: f"{opening}{slot.spell(pieces)}")
