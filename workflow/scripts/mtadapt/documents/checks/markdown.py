"""Reading Markdown back, as plain CommonMark with tables, and none of the writer's rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mtadapt.documents.checks import html
from mtadapt.documents.checks.files import Breach, Part, Versions, changed_parts, lines

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\r?\n\S.*?\n(?:\1|\.\.\.) *\r?\n", re.DOTALL)
_ANCHOR = re.compile(r'<a id="[^"<>]*"></a>')
_MOST_LEVELS = 100


def breaches(versions: Versions) -> Iterator[Breach]:
    return changed_parts(_parts(versions.before), _parts(versions.after))


def _parts(content: bytes) -> list[Part]:
    text = content.decode(errors="replace").removeprefix("\ufeff")
    front = _FRONT_MATTER.match(text)
    if front:
        text = "\n" * front[0].count("\n") + text[front.end() :]
    # A footnote of one word is no link's definition, and a heading may gain an anchor.
    text = _ANCHOR.sub("", text.replace("[^", "(^"))
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_LEVELS}).enable("table")
    parts, start, opened = [], 0, list[object]()
    for token in parser.parse(text):
        if token.nesting:
            opened.append((token.type, token.tag))
            continue
        first, last = token.map or (start, start)
        parts.append(Part((opened, token.type, _fixed(token)), lines(first + 1, last)))
        start, opened = last, []
    return parts


def _fixed(token: Token) -> object:
    """An indented block is not among these, as it may be the body of a note."""
    if token.type == "fence":
        is_directive = token.info.startswith("{")
        return token.info.partition("}")[0] if is_directive else (token.info, token.content)
    if token.type == "html_block":
        return [part.shape for part in html.parts_of(token.content)]
    return Counter(_in_a_line(token.children or ()))


def _in_a_line(tokens: Iterable[Token]) -> Iterator[object]:
    for token in tokens:
        if token.type == "code_inline":
            yield "code", *token.content.split()
        elif token.type == "image":
            yield "image", token.attrs["src"]
        elif token.type == "link_open":
            # A link to a heading follows its translation.
            yield "link", str(token.attrs["href"]).partition("#")[0]
