"""Word documents: the body, tables, text boxes, headers, footers and notes."""

import io
import re
import zipfile
import zlib

from mtadapt.documents.formats import xml_trees as xml
from mtadapt.documents.formats.docx_paragraphs import Paragraph, W
from mtadapt.documents.formats.names import MOST_BYTES, Document, too_large
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.formats.xml import Element, parsed
from mtadapt.languages import as_tag, language_among
from mtadapt.translator.markup.inline import Passage

_TEXT_PART = re.compile(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml")
_STYLES = "word/styles.xml"
MOST_PARTS = 10_000


def translate(document: Document, translate: Translate) -> bytes:
    parts = _unpacked(document)
    trees = {
        entry: parsed(content, f"{document.name}:{entry.filename}")
        for entry, content in parts.items()
        if _TEXT_PART.fullmatch(entry.filename) or entry.filename == _STYLES
    }
    if not any(tree.tag == f"{W}document" for tree in trees.values()):
        raise UserError(f"{document.name} holds no Word document. Save it again as .docx.")
    paragraphs, passages = [], []
    for entry, tree in trees.items():
        part = entry.filename.removeprefix("word/").removesuffix(".xml")
        of_part = "" if part == "document" else f" of {part}"
        for number, element in enumerate(tree.iter(f"{W}p"), 1):
            paragraph = Paragraph(element)
            if paragraph.has_words:
                paragraphs.append(paragraph)
                passages.append(Passage(paragraph.pieces, f"paragraph {number}{of_part}"))
    for paragraph, outcome in zip(paragraphs, translate(passages), strict=True):
        paragraph.write(outcome.pieces)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry, content in parts.items():
            new = _in_language(trees[entry], document.langs) if entry in trees else content
            archive.writestr(zipfile.ZipInfo(entry.filename), new, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _in_language(tree: Element, langs: tuple[str, str]) -> bytes:
    """Or Word would mark every word as misspelt."""
    for stated in tree.iter(f"{W}lang"):
        if language_among(stated.get(f"{W}val", ""), langs[:1]):
            stated.set(f"{W}val", as_tag(langs[1]))
    return xml.serialised(tree)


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
