"""Reading a Word file back."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import count

from mtadapt.documents.checks.files import Breach, Part, Versions, changed_parts
from mtadapt.documents.checks.trees import Node, attributes_of, name_of, text_in, tree_of

# What holds text and says how it looks, and what Word works out again.
_OF_THE_TEXT = ("r", "t", "noBreakHyphen", "softHyphen", "proofErr", "lastRenderedPageBreak")
_OF_THE_LANGUAGE = ("lang", "themeFontLang", "bidi", "bidiVisual", "rtl")


def breaches(versions: Versions) -> Iterator[Breach]:
    before, after = (zipfile.ZipFile(io.BytesIO(content)) for content in versions[:2])
    if sorted(before.namelist()) != sorted(after.namelist()):
        yield Breach("it would not have the same parts")
        return
    for name in before.namelist():
        old, new = before.read(name), after.read(name)
        if old != new and not name.endswith(".xml"):
            yield Breach(f"{name} would change")
        elif old != new:
            yield from changed_parts(_parts(old, name), _parts(new, name))


def _parts(content: bytes, name: str) -> list[Part]:
    """A part for each paragraph, with those of its text boxes, and for each element around them."""
    stem = name.removeprefix("word/").removesuffix(".xml")
    of_part, numbers = "" if stem == "document" else f" of {stem}", count(1)

    def walk(node: Node) -> Iterator[Part]:
        if name_of(node) == "p":
            places = [f"paragraph {next(numbers)}{of_part}" for _ in node.iter(node.tag)]
            has_text = any(text_in(text).strip() for text in node.iter("{*}t"))
            yield Part((Counter(_fixed(node)), has_text), places)
        elif not _is_formatting(node):
            yield Part(name_of(node), ())
            for child in node:
                yield from walk(child)

    return list(walk(tree_of(content, name)))


def _fixed(parent: Node) -> Iterator[object]:
    for node in parent:
        name = name_of(node)
        if name == "pPr":
            yield from (attributes_of(style).get("val") for style in node.iterfind("{*}pStyle"))
        elif not _is_formatting(node):
            if name not in _OF_THE_TEXT:
                attributes = attributes_of(node)
                yield name, attributes.get("id"), name == "instrText" and node.text
            yield from _fixed(node)


def _is_formatting(node: Node) -> bool:
    return name_of(node).endswith(("Pr", "PrDefault")) or name_of(node) in _OF_THE_LANGUAGE
