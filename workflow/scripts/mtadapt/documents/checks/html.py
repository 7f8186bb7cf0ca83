"""Reading an HTML page back, with libxml2's parser."""

from collections import Counter
from collections.abc import Iterator

from lxml import etree

from mtadapt.documents.checks.files import Breach, Part, Versions, changed_parts, lines
from mtadapt.documents.checks.trees import Node, name_of, text_in

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("header", "hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "th", "title", "tr", "ul"),
}
# The parser adds these where a page leaves them out.
_IMPLIED = ("html", "head", "body")
# What makes an element work. A translation may change those that people read, and the language.
_WORKING = ("href", "src", "id", "class", "name", "type", "action", "for", "style")


def breaches(versions: Versions) -> Iterator[Breach]:
    before, after = (content.decode(errors="replace") for content in versions[:2])
    return changed_parts(parts_of(before), parts_of(after))


def parts_of(html: str) -> list[Part]:
    """Each runs from the start of one block to that of the next, as tags move only within one."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(f"<body>{html}".encode(), parser)
    starts, contents = [1], [Counter[object]()]
    for node in root.iter():
        if name_of(node) in _BLOCKS:
            starts.append(node.sourceline or starts[-1])  # type: ignore[arg-type]
            contents.append(Counter())
        if name_of(node) not in _IMPLIED:
            contents[-1][_fixed(node)] += 1
    ends = [*starts[1:], html.count("\n") + 1]
    return [Part(c, lines(*span)) for c, *span in zip(contents, starts, ends, strict=True)]


def _fixed(node: Node) -> object:
    name = name_of(node)
    if not name:
        return node.text
    return name, *map(node.get, _WORKING), name in ("script", "style") and text_in(node)
