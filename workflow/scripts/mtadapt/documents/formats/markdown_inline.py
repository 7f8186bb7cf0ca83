"""The inside of a Markdown paragraph, as text and as codes that keep their own spelling."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mtadapt.documents.formats import html, html_tokens, markdown_blocks
from mtadapt.translator.markup.inline import (
    Code,
    Piece,
    Pieces,
    Role,
    with_placeholders_as_text,
)

_EMPHASES = {"em": "em", "strong": "strong", "s": "del"}
_MARKED = {f"*{tag}" for tag in _EMPHASES}
_ACTIVE = re.compile(r"[\\`*\[\]|~]|<(?=\S)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= )|(?<!\d)[-+=#>])")
# GitHub's additions to CommonMark: a footnote's mark or label, a task's box, an alert, mathematics.
_ADDITION = re.compile(
    r"(\[\^[^\]\s]+\]:?|^\[[ xX]\]|^\[![A-Z]+\]|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d))"
)
MOST_LEVELS = 100
"""Of blocks within blocks. A list takes two."""
_SOURCE, _CLOSING = "source", "closing"


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": MOST_LEVELS})
    markdown_blocks.add_to(markdown.enable(["table", "strikethrough"]))
    for name in ("backtick", "link", "image", "autolink"):
        rule = "backticks" if name == "backtick" else name
        markdown.inline.ruler.at(rule, _recording(getattr(rules_inline, name)))
    return markdown


def pieces_of(tokens: Sequence[Token], line_break: str) -> Iterator[Piece]:
    """`line_break` ends a line, and starts the next within the same block."""
    tags = html_tokens.with_scopes(map(_as_html, tokens))
    links: list[Token] = []
    kept: list[str] = []
    for number, (token, tag) in enumerate(zip(tokens, tags, strict=True)):
        pieces = list(_pieces(token, tag, links, line_break))
        if token.type == "softbreak" and _parts_labels(*tokens[number - 1 : number + 2 : 2]):
            pieces = [Code(Role.BREAK, line_break)]
        if tag.is_kept:
            kept.append(_spelt(pieces))
            continue
        if kept:
            yield Code(Role.WORD, "".join(kept))
        yield from pieces
        kept = []
    if kept:
        yield Code(Role.WORD, "".join(kept))


def as_markdown(pieces: Pieces, markdown: MarkdownIt, environment: Any) -> str:
    """Emphasis that `*` cannot mark where it now stands, as beside a quote, is written as HTML."""
    text = _OPENS_A_BLOCK.sub(r"\1\\\2", _spelt(pieces))
    codes = (piece for piece in pieces if isinstance(piece, Code))
    wanted = Counter(
        code.name for code in codes if code.role is Role.OPENS and code.name in _MARKED
    )
    children = markdown.parseInline(text, environment)[0].children or []
    found = Counter(
        f"*{token.tag}" for token in children if token.nesting > 0 and token.tag in _EMPHASES
    )
    if found == wanted:
        return text
    return _OPENS_A_BLOCK.sub(r"\1\\\2", _spelt(list(map(_with_html_tags, pieces))))


def _parts_labels(before: Token, after: Token | None = None) -> bool:
    """An alert's label ends its line, and a footnote's label starts one."""
    is_footnote = after and re.match(r"\[\^[^\]\s]+\]:", after.content)
    return bool(is_footnote or re.fullmatch(r"\[![A-Z]+\]", before.content))


def _with_html_tags(piece: Piece) -> Piece:
    if isinstance(piece, str) or piece.name not in _MARKED:
        return piece
    tag = _EMPHASES[piece.name[1:]]
    return Code(piece.role, f"</{tag}>" if piece.role is Role.CLOSES else f"<{tag}>")


def _spelt(pieces: Pieces) -> str:
    # An address must stay as it is to be made a link of.
    raw = [Code(p.role, p.text) if _is_an_address(p) and isinstance(p, Code) else p for p in pieces]
    text = ""
    for piece in with_placeholders_as_text(raw):
        if isinstance(piece, Code) and piece.markup == "[" and text.endswith("!"):
            text = f"{text[:-1]}\\!"
        text += _ACTIVE.sub(r"\\\g<0>", piece) if isinstance(piece, str) else piece.markup
    return text


def _is_an_address(piece: Piece) -> bool:
    return isinstance(piece, Code) and piece.is_text and piece.text.startswith(("http", "www."))


def _pieces(
    token: Token, tag: html_tokens.Token, links: list[Token], line_break: str
) -> Iterator[Piece]:
    role = Role.OPENS if token.nesting > 0 else Role.CLOSES
    if token.type == "html_inline":
        yield html.inline_piece(tag)
    elif token.type in ("softbreak", "hardbreak"):
        yield " " if token.type == "softbreak" else Code(Role.BREAK, f"\\{line_break}")
    elif token.type == "link_open":
        links.append(token)
        is_address = token.markup == "autolink"
        bracket = Code(role, "[", "link", may_be_raised=True)
        yield Code(Role.WORD, token.meta[_SOURCE]) if is_address else bracket
    elif token.type == "link_close":
        opening = links.pop()
        if opening.markup != "autolink":
            yield Code(role, opening.meta[_CLOSING], "link")
    elif token.type == "image":
        yield from (Code(Role.BREAK), Code(Role.OPENS, "![", "image"), Code(Role.BREAK))
        yield from pieces_of(token.children or [], line_break)
        yield from (Code(Role.BREAK), Code(Role.CLOSES, token.meta[_CLOSING], "image"))
        yield Code(Role.BREAK)
    elif token.type == "code_inline":
        yield Code(Role.WORD, token.meta[_SOURCE].replace("\n", " "), text=token.content)
    elif token.nesting:
        yield Code(role, token.markup, f"*{token.tag}")
    elif not links or links[-1].markup != "autolink":
        for number, part in enumerate(_ADDITION.split(token.content)):
            yield Code(Role.UNTOLD, part) if number % 2 else part


def _as_html(token: Token) -> html_tokens.Token:
    if token.type == "html_inline":
        return html_tokens.tokens_of(token.content)[0]._replace(markup=token.content)
    return html_tokens.Token("other", "", 1)


def _recording(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    """markdown-it keeps what a link means, but not how it was written."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        token = next((new for new in state.tokens[count:] if new.type != "text"), None)
        if token is not None:
            token.meta[_SOURCE] = state.src[start : state.pos]
            if token.type in ("link_open", "image") and token.markup != "autolink":
                start = state.src.index("[", start)
                end = state.md.helpers.parseLinkLabel(state, start)
                closing = state.src[end : state.pos].replace("\n", " ")
                # A link that is its own label needs the label once its text changes.
                is_label = closing in ("]", "][]")
                token.meta[_CLOSING] = f"]{state.src[start:end]}]" if is_label else closing
        return True

    return recorded
