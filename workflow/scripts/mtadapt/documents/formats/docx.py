"""Word documents: the body, tables, text boxes, headers, footers, notes and comments."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from lxml import etree

from mtadapt.documents.formats import xml_trees as xml
from mtadapt.documents.formats.docx_paragraphs import Paragraph
from mtadapt.documents.formats.docx_properties import CodeStyles, Languages, W
from mtadapt.documents.formats.names import MOST_BYTES, Document, too_large
from mtadapt.documents.formats.slots import has_words, new_pieces, prose
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.formats.xml import Element, parsed
from mtadapt.translator.markup.inline import Passage, Pieces, written

_READ_PART = re.compile(
    r"word/(document|header|footer|footnotes|endnotes|comments|styles|settings)\d*\.xml"
)
_DRAWN_PART = re.compile(r"word/(charts/chart|diagrams/data)\w*\.xml")
_DESCRIPTIONS = {"{*}docPr": ("title", "descr"), f"{W}hyperlink": (f"{W}tooltip",)}
MOST_PARTS = 10_000


class _Text(NamedTuple):
    passage: Passage
    write: Callable[[Pieces], None]


def translate(document: Document, translate: Translate) -> bytes:
    parts = _unpacked(document)
    trees = {
        entry.filename: parsed(content, f"{document.name}:{entry.filename}")
        for entry, content in parts.items()
        if _READ_PART.fullmatch(entry.filename)
    }
    if not any(tree.tag == f"{W}document" for tree in trees.values()):
        raise UserError(f"{document.name} holds no Word document. Save it again as .docx.")
    drawn = sum(bool(_DRAWN_PART.fullmatch(entry.filename)) for entry in parts)
    document.skip("in charts and diagrams", drawn)
    unchanged = {name: hash(etree.tostring(tree)) for name, tree in trees.items()}
    styles, languages = CodeStyles(trees.get("word/styles.xml")), Languages(document.langs)
    texts: list[_Text] = []
    for name, tree in trees.items():
        languages.set_in_part(tree)
        texts += _texts(name, tree, document, styles, languages)
    for text, outcome in zip(texts, translate([text.passage for text in texts]), strict=True):
        if pieces := new_pieces(text.passage.pieces, outcome):
            text.write(pieces)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for entry, content in parts.items():
            name = entry.filename
            is_new = name in trees and hash(etree.tostring(trees[name])) != unchanged[name]
            new = xml.serialised(trees[name]) if is_new else content
            archive.writestr(zipfile.ZipInfo(name, entry.date_time), new, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _texts(
    name: str, tree: Element, document: Document, styles: CodeStyles, languages: Languages
) -> Iterator[_Text]:
    part = name.removeprefix("word/").removesuffix(".xml")
    of_part = "" if part == "document" else f" of {part}"
    document.skip("in embedded documents", len(tree.findall(f".//{W}altChunk")))
    numbers = {element: number for number, element in enumerate(tree.iter(f"{W}p"), 1)}
    # A description is written first, as its paragraph may then be built again.
    for tag, attributes in _DESCRIPTIONS.items():
        for element in tree.iter(tag):
            number = next((numbers[p] for p in element.iterancestors(f"{W}p")), 1)
            for attribute in attributes:
                pieces: Pieces = [element.get(attribute, "")]
                if has_words(pieces):
                    passage = prose(pieces, f"paragraph {number}{of_part}")
                    yield _Text(passage, partial(_describe, element, attribute))
    for element, number in numbers.items():
        paragraph = Paragraph(element, styles, languages, document.skip)
        if has_words(paragraph.pieces):
            yield _Text(prose(paragraph.pieces, f"paragraph {number}{of_part}"), paragraph.write)


def _describe(element: Element, attribute: str, pieces: Pieces) -> None:
    element.set(attribute, xml.NOT_IN_XML.sub("", written(pieces)))


def _unpacked(document: Document) -> dict[zipfile.ZipInfo, bytes]:
    """zipfile reads no more of a part than its stated size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(document.content))
        entries = archive.infolist()
        most = limits.MOST_EXPANSION * len(document.content) + limits.EXPANSION_ALLOWED_ANYWAY
        if sum(entry.file_size for entry in entries) > min(most, 10 * MOST_BYTES):
            raise UserError(f"{document.name} unpacks to far more than any real document does.")
        text = sum(entry.file_size for entry in entries if entry.filename.endswith(".xml"))
        if text > MOST_BYTES or len(entries) > MOST_PARTS:
            raise too_large(document.name)
        return {entry: archive.open(entry).read(entry.file_size) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise UserError(
            f"{document.name} is no whole docx document, or has a password ({error}). "
            "Save it again."
        ) from error
