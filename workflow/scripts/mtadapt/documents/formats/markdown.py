"""Markdown and its extensions. A translated paragraph is one line, and all else stays."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from markdown_it.token import Token

from mtadapt.documents.formats import html, html_scopes
from mtadapt.documents.formats.front_matter import FrontMatter
from mtadapt.documents.formats.html_tokens import tokens_of
from mtadapt.documents.formats.markdown_anchors import Anchors, split_heading
from mtadapt.documents.formats.markdown_blocks import KEPT, OF_MDX, TITLE
from mtadapt.documents.formats.markdown_inline import Inline, Setting
from mtadapt.documents.formats.markdown_rules import parser
from mtadapt.documents.formats.names import Document
from mtadapt.documents.formats.slots import Change, Slot, filled, has_words
from mtadapt.documents.formats.templates import LINE_END, Page
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.formats.splicing import line_end_of
from mtadapt.formats.text import require_line_feeds
from mtadapt.translator.markup.inline import Pieces

MOST_LEVELS = 100
"""Of blocks within blocks. A list takes two."""
_BLANKS = " \t\n\f\v"


def translate(document: Document, translate: Translate) -> bytes:
    page = Page(document)
    require_line_feeds(page.text, document.name)
    front = FrontMatter(page)
    changes = [*front.changes(), *_Body(page, front).changes()]
    return page.unmasked(filled(page.text, changes, translate)).encode()


class _Body:
    """Finds the text of each block in the file."""

    def __init__(self, page: Page, front: FrontMatter) -> None:
        self._page, self._text, self._inline = page, page.text, Inline(page)
        self._starts = [front.end, *(n for n in page.line_starts if n > front.end), len(page.text)]
        self._done = front.end
        self._anchors = Anchors(page.has_shortcodes or front.is_toml)
        # Paragraphs may stand between `<div translate="no">` and `</div>`, each a block of HTML.
        self._scopes = html_scopes.Scopes(page.document.langs[0])
        self._line_end = line_end_of(page.text)

    def changes(self) -> Iterator[Change]:
        markdown, body = parser(self._page.is_statement, MOST_LEVELS), self._text[self._done :]
        tokens = markdown.parse(body, self._inline.environment)
        # MDX has no indented code, so that the text within a component can be indented.
        if any((token.type, token.info) == (KEPT, OF_MDX) for token in tokens):
            tokens = markdown.disable("code").parse(body, self._inline.environment)
        for before, token in pairwise([Token("", "", 0), *tokens]):
            # markdown-it would pass over the rest of the file.
            if token.nesting > 0 and token.level + 1 >= MOST_LEVELS:
                start = self._starts[token.map[0]] if token.map else self._done
                raise self._error(
                    start,
                    f"blocks nest over {MOST_LEVELS - 1} deep, where a list counts twice. "
                    "Flatten them.",
                )
            yield from self._in_block(token, before)

    def _in_block(self, token: Token, before: Token) -> Iterator[Change]:
        document = self._page.document
        if token.type in ("fence", "code_block"):
            document.skip(html_scopes.CODE)
        elif token.type == KEPT and token.info:
            document.skip(token.info)
        elif token.type == "definition" and token.map:
            # `[//]: # (text)` is the usual way to write a comment.
            if token.meta["title"] and token.meta["url"] not in ("", "#"):
                start, end = self._starts[token.map[0]], self._starts[token.map[1]]
                markup = self._text[start:end].rstrip()
                yield from self._inline.title_in(markup, self._page.line_at(start), start)
        elif not token.content.strip(_BLANKS):
            return
        elif token.type == "html_block":
            yield from self._in_html(token)
        elif token.type in ("inline", TITLE) and self._scopes.current.kept:
            document.skip(self._scopes.current.kept, has_words([token.content]))
        elif token.type in ("inline", TITLE):
            yield self._slot(token, before)

    def _slot(self, token: Token, before: Token) -> Slot:
        is_cell, is_heading = before.type in ("td_open", "th_open"), before.type == "heading_open"
        content, spans = token.content.strip(_BLANKS), self._spans(token, is_cell)
        start, end = spans[0][0], spans[-1][1]
        content, attributes = split_heading(content) if is_heading else (content, "")
        is_underlined = is_heading and not before.markup.startswith("#")
        is_paragraph = before.type in ("paragraph_open", "dt_open") or is_underlined
        setting = Setting(self._page.line_at(start), is_paragraph, token.info)
        slot = self._inline.slot(content, setting)
        margin = ""
        if len(spans) > 1:
            margin = LINE_END.split(self._text[spans[0][1] : spans[1][0]])[-1]
            second = token.content.split("\n")[1]
            margin = margin.removesuffix(second.removesuffix(second.lstrip(_BLANKS)))

        def spell(pieces: Pieces) -> str | None:
            text = slot.spell(pieces)
            if text is None:
                return None
            if is_cell:
                text = text.replace("|", "\\|")
            return text.replace("\n", self._line_end + margin)

        placed = replace(slot, start=start, end=end - len(attributes), spell=spell)
        return self._anchors.kept_by(placed, attributes) if is_heading else placed

    def _in_html(self, token: Token) -> Iterator[Change]:
        """The marks of the quotations that it stands in are read as spaces."""
        spans = self._spans(token)
        parts, done = [], spans[0][0]
        for start, end in spans:
            parts += [self._text[done:start].replace(">", " "), self._text[start:end]]
            done = end
        tokens = list(tokens_of("".join(parts), spans[0][0]))
        if tokens[-1].kind == "unclosed" and tokens[-1].name not in ("script", "style"):
            self._page.document.skip("after a tag or comment that is not closed")
        return html.changes_of(html.scoped(tokens, self._scopes), self._page)

    def _spans(self, token: Token, is_cell: bool = False) -> list[tuple[int, int]]:
        """markdown-it tells the lines that a block is on, and its content without their margins."""
        assert token.map
        spans = []
        content = token.content.replace("|", "\\|") if is_cell else token.content
        for number, line in enumerate(content.split("\n"), token.map[0]):
            if not (text := line.strip(_BLANKS)):
                continue
            first, last = self._starts[number], self._starts[number + 1]
            if is_cell:
                start = self._text.find(text, max(self._done, first), last)
            else:
                start = self._text.rfind(text, first, last)
            if start < 0:
                raise self._error(first, "this cannot be read as Markdown. Type the line again.")
            self._done = start + len(text)
            spans.append((start, self._done))
        return spans

    def _error(self, offset: int, problem: str) -> UserError:
        return UserError(
            f"{self._page.document.name}, line {self._page.line_at(offset)}: {problem}"
        )
