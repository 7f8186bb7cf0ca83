"""WMT's test sets until 2020: a file per language, in markup that no XML parser accepts."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple
from xml.sax.saxutils import unescape

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Readable
from mtadapt.errors import UserError
from mtadapt.formats import limits

_TAG = re.compile(r"<(doc|seg|/seg)\b([^<>]*)>", re.IGNORECASE)
_ID = re.compile(r"""\b(?:doc)?id\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)
_QUOTES = {"&quot;": '"', "&apos;": "'"}


class _Seg(NamedTuple):
    document: str
    id: str
    line: int
    text: str


def read(source: Source) -> Iterator[Segment]:
    for sides in zip_longest(*(_segs(source, path) for path in source.paths)):
        if None in sides:
            counts = [sum(1 for _ in _segs(source, path)) for path in source.paths]
            raise source.unequal_sides(counts, "segments")
        if len({(seg.document, seg.id) for seg in sides}) > 1:
            places = " but ".join(
                f"{path}, line {seg.line}, is segment {seg.id} of '{seg.document}'"
                for path, seg in zip(source.paths, sides, strict=True)
            )
            raise UserError(f"{places}. The sides must have the same segments, in one order.")
        yield Segment(tuple(seg.text for seg in sides), sides[0].line, sides[0].document)


def _segs(source: Source, path: Readable) -> Iterator[_Seg]:
    document = ""
    opened: _Seg | None = None
    for number, line in enumerate(source.lines(path), 1):
        start = 0
        for tag in _TAG.finditer(line):
            name = tag[1].lower()
            if bool(opened) != (name == "/seg"):
                raise _unclosed(path, opened.line if opened else number)
            if opened:
                text = f"{opened.text}{line[start : tag.start()]}"
                yield opened._replace(text=unescape(text, _QUOTES))
                opened = None
            elif name == "doc":
                document = _id(tag[2])
            else:
                opened = _Seg(document, _id(tag[2]), number, "")
            start = tag.end()
        if opened:
            opened = opened._replace(text=f"{opened.text}{line[start:].strip()} ")
            if len(opened.text) > limits.MOST_CHARACTERS:
                raise limits.too_long(path, opened.line)
    if opened:
        raise _unclosed(path, opened.line)


def _id(attributes: str) -> str:
    found = _ID.search(attributes)
    return "".join(found.groups("")) if found else ""


def _unclosed(path: Readable, line: int) -> UserError:
    return UserError(f"{path}, line {line}: <seg> and </seg> do not match. Repair the file.")
