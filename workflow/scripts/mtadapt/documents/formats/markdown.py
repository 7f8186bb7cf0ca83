"""Markdown, with GitHub's tables. A translated paragraph is one line, and all else stays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from markdown_it.token import Token

from mtadapt.documents.formats import html, html_tokens, markdown_inline
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.translator.markup.inline import Passage, merged

_FRONT_MATTER = re.compile(r"\ufeff?(?:(---|\+\+\+) *\r?\n\S.*?\n(?:\1|\.\.\.) *\r?\n)?", re.DOTALL)


@dataclass(frozen=True, eq=False)
class _Block:
    token: Token
    start: int
    end: int
    line: int
    is_cell: bool


def translate(document: Document, translate: Translate) -> bytes:
    whole = document.text()
    front = _FRONT_MATTER.match(whole)
    assert front
    line_end = "\r\n" if "\r\n" in whole else "\n"
    text = re.sub(r"\r\n?", "\n", whole[front.end() :])
    markdown, environment = markdown_inline.parser(), dict[str, Any]()
    tokens = markdown.parse(text, environment)
    blocks = list(_translatable(_blocks(tokens, text, front[0].count("\n"), document.name)))
    passages = {
        block: passage
        for block in blocks
        if block.token.type == "inline" and (passage := _passage(block, text))
    }
    new = {}
    for block, outcome in zip(passages, translate(list(passages.values())), strict=True):
        written = markdown_inline.as_markdown(outcome.pieces, markdown, environment)
        new[block] = re.sub(r"(?<!\\)\|", r"\\|", written) if block.is_cell else written
    raw = [block for block in blocks if block.token.type == "html_block"]
    fragments = [html_tokens.tokens_of(text[block.start : block.end]) for block in raw]
    new.update(zip(raw, html.translated(fragments, translate), strict=True))
    parts, done = [], 0
    for block in filter(new.__contains__, blocks):
        parts += [text[done : block.start], new[block]]
        done = block.end
    return (front[0] + "".join([*parts, text[done:]]).replace("\n", line_end)).encode()


def _translatable(blocks: Iterable[_Block]) -> Iterator[_Block]:
    """Paragraphs may stand between `<div translate="no">` and `</div>`, each a block of HTML."""
    firsts, tokens = {}, list[html_tokens.Token]()
    for block in blocks:
        firsts[block] = len(tokens)
        tokens.append(html_tokens.Token("other", "", 1))
        if block.token.type == "html_block":
            tokens += html_tokens.tokens_of(block.token.content)
    scoped = list(html_tokens.with_scopes(tokens))
    return (block for block, first in firsts.items() if not scoped[first].is_kept)


def _passage(block: _Block, text: str) -> Passage | None:
    before = text[text.rfind("\n", 0, block.start) + 1 : block.start]
    line_break = "\n" + re.sub(r"[^>\s]", " ", before)
    pieces = merged(markdown_inline.pieces_of(block.token.children or [], line_break))
    has_words = any(isinstance(piece, str) and any(map(str.isalpha, piece)) for piece in pieces)
    return Passage(pieces, f"line {block.line}") if has_words else None


def _blocks(tokens: Sequence[Token], text: str, lines_before: int, name: str) -> Iterator[_Block]:
    """markdown-it tells the lines that a block is on, and its content without their margins."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    done = 0
    for before, token in pairwise([tokens[0], *tokens] if tokens else []):
        # markdown-it would pass over the rest of the file.
        if token.nesting > 0 and token.level + 1 >= markdown_inline.MOST_LEVELS:
            line = lines_before + text.count("\n", 0, done) + 1
            raise UserError(f"{name}, after line {line}: blocks nest too deeply. Flatten them.")
        if token.type not in ("inline", "html_block") or not token.map or not token.content.strip():
            continue
        is_cell, (first, _) = before.tag in ("td", "th"), token.map
        content = token.content.replace("|", "\\|") if is_cell else token.content
        lines = [line.strip() for line in content.strip().split("\n")]
        last = first + len(lines) - 1
        if is_cell:
            start = text.find(lines[0], max(done, starts[first]), starts[first + 1])
        else:
            start = text.rfind(lines[0], starts[first], starts[first + 1])
        end = text.rfind(lines[-1], starts[last], starts[last + 1]) if last > first else start
        if min(start, end) < 0:
            raise UserError(f"{name}, line {lines_before + first + 1} cannot be read as Markdown.")
        done = end + len(lines[-1])
        yield _Block(token, start, done, lines_before + first + 1, is_cell)
