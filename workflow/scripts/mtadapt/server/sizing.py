"""Refusing a file that is far too long, before the minute that it would take to parse it."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mtadapt.documents.formats.names import MOST_BYTES, DocumentFormat, format_of
from mtadapt.errors import UserError
from mtadapt.server.limits import MOST_PARTS

# A segment has about two of each.
_PARTS: dict[DocumentFormat, tuple[str, bytes]] = {
    "text": ("lines", rb"\n"),
    "markdown": ("lines", rb"\n"),
    "srt": ("lines", rb"\n"),
    "html": ("tags", rb"<[/A-Za-z]"),
    "po": ("sources and translations", rb"\nmsg(?:id|str)"),
    "xliff": ("sources and translations", rb"<(?:\w{1,20}:)?(?:source|target)\b"),
    "docx": ("paragraphs and runs", rb"<w:[pr][\s/>]"),
}


def require_few_parts(name: str, content: bytes) -> None:
    format_ = format_of(name)
    parts, pattern = _PARTS[format_]
    # Without its zeros, UTF-16 spells markup as UTF-8 does.
    texts = _unpacked(content) if format_ == "docx" else [content.replace(b"\0", b"")]
    found = (part for text in texts for part in re.finditer(pattern, text))
    if next(islice(found, MOST_PARTS, None), None):
        raise UserError(f"{name} has over {MOST_PARTS:,} {parts}. Split it.")


def _unpacked(content: bytes) -> Iterator[bytes]:
    """The format's own reader says what is wrong with a damaged or swollen file."""
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if entry.filename.endswith(".xml")]
        if sum(entry.file_size for entry in entries) <= MOST_BYTES:
            yield from (archive.open(entry).read(entry.file_size) for entry in entries)
