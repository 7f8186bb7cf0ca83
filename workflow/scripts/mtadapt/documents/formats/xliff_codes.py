"""An XLIFF segment as text and codes, each of which keeps the file's spelling."""

from collections.abc import Iterator

from mtadapt.documents.formats.xml_writing import XmlWriter
from mtadapt.formats import inline_codes
from mtadapt.formats.inline_codes import BREAK_KINDS, ENDS, SPANS, is_protected, pair_of
from mtadapt.formats.xml import Element, local_name, text_of
from mtadapt.translator.markup.inline import Code, Piece, Pieces, Role, merged, read_aloud, written

# XLIFF has no name for a superscript, so only the kinds that it does name are known not to be one.
_ON_THE_LINE = {"bold", "italic", "underlined", "xlf:b", "xlf:i", "xlf:u"}


def pieces_of(segment: Element, file: XmlWriter) -> Pieces:
    protecting: set[Code] = set()
    pieces = _left_alone(_walk(segment, file, protecting), protecting, file)
    return merged(inline_codes.unwrapped_in(segment, list(pieces)))


def _walk(parent: Element, file: XmlWriter, protecting: set[Code]) -> Iterator[Piece]:
    """`protecting` gets each code that opens a run which is not to be translated."""
    yield parent.text or ""
    for child in parent:
        name = local_name(child)
        may_raise = _ON_THE_LINE.isdisjoint(child.values())
        if name in SPANS and is_protected(child):
            yield Code(Role.WORD, file.markup(child), text=" ".join(text_of(child).split()))
        elif name in SPANS:
            (start, end), pair = file.tags(child), f"span {file.places[child].start}"
            yield Code(Role.OPENS, start, pair, may_be_raised=may_raise)
            yield from _walk(child, file, protecting)
            yield Code(Role.CLOSES, end, pair)
        elif name in ENDS:
            opens = ENDS[name][0] == inline_codes.OPENING
            role = Role.OPENS if opens else Role.CLOSES
            code = Code(role, file.markup(child), pair_of(child), may_be_raised=may_raise and opens)
            if opens and is_protected(child):
                protecting.add(code)
            yield code
        elif name in ("x", "ph", "cp"):
            role = Role.BREAK if BREAK_KINDS.intersection(child.values()) else Role.UNTOLD
            yield Code(role, file.markup(child), may_be_raised=may_raise)
        else:
            yield Code(Role.POINT, file.markup(child), may_be_raised=may_raise)
        yield child.tail or ""


def _left_alone(walked: Iterator[Piece], protecting: set[Code], file: XmlWriter) -> Iterator[Piece]:
    """What lies between `<sm translate="no"/>` and its `<em/>` is one word."""
    for piece in walked:
        if not isinstance(piece, Code) or piece not in protecting:
            yield piece
            continue
        run: Pieces = [piece]
        for inner in walked:
            run.append(inner)
            if isinstance(inner, Code) and (inner.role, inner.name) == (Role.CLOSES, piece.name):
                break
        yield Code(Role.WORD, written(run, file.escaped), text=read_aloud(run))
