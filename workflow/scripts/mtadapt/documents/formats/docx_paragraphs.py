"""A Word paragraph as a passage. Runs that differ from its usual formatting are spans."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from mtadapt.documents.formats import xml_trees as xml
from mtadapt.formats.xml import Element, local_name
from mtadapt.translator.markup.inline import Code, Piece, Pieces, Role, with_placeholders_as_text

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "sdtContent")
_BREAKS = ("br", "cr", "tab", "ptab")
_AS_TEXT = {"noBreakHyphen": "\u2011", "softHyphen": ""}
# Word works these out again.
_DROPPED = ("proofErr", "lastRenderedPageBreak")
_NO_FORMATTING = ("lang", "noProof")
_CODE_STYLES = ("code", "verbatim")


class _Text(NamedTuple):
    text: str
    look: bytes
    """Its run's properties, as a key."""


class Paragraph:
    def __init__(self, element: Element) -> None:
        self._element = element
        self._properties: dict[bytes, Element | None] = {b"": None}
        self._looks: dict[Code, bytes] = {}
        self._containers: dict[Code, Element] = {}
        self._kept: dict[Code, list[tuple[Element, Element | None]]] = {}
        """Elements that are moved whole, each with the run that it was in, if any."""
        items = list(self._items(element))
        lengths = Counter[bytes]()
        for item in items:
            if isinstance(item, _Text):
                lengths[item.look] += sum(map(str.isalpha, item.text))
        self.has_words = lengths.total() > 0 and not _is_code(element.find(f"{W}pPr/{W}pStyle"))
        self._usual = max(lengths, key=lengths.__getitem__, default=b"")
        self.pieces = list(self._with_spans(items))

    def write(self, pieces: Pieces) -> None:
        parents, looks = [self._element], [self._usual]
        self._element[:] = self._element.findall(f"{W}pPr")
        for piece in with_placeholders_as_text(pieces):
            if isinstance(piece, str):
                self._write_text(parents[-1], piece, looks[-1])
            elif piece in self._kept:
                for element, run in self._kept[piece]:
                    holder = (
                        parents[-1] if run is None else _new_run(parents[-1], run.find(f"{W}rPr"))
                    )
                    holder.append(element)
            elif piece in self._looks:
                looks.append(self._looks[piece])
            elif piece in self._containers:
                parents[-1].append(self._containers[piece])
                parents.append(self._containers[piece])
            else:
                (looks if piece.name == "look" else parents).pop()

    def _write_text(self, parent: Element, text: str, look: bytes) -> None:
        element = etree.SubElement(_new_run(parent, self._properties[look]), f"{W}t")
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        xml.append_text(element, text)

    def _items(self, parent: Iterable[Element]) -> Iterator[_Text | Code]:
        children = iter([child for child in parent if not local_name(child).endswith("Pr")])
        for child in children:
            name = local_name(child)
            if name in _CONTAINERS:
                opening = Code(Role.OPENS, name=name)
                properties = (inner for inner in child if local_name(inner).endswith("Pr"))
                self._containers[opening] = xml.shell_of(child, properties)
                yield from (opening, *self._items(child), Code(Role.CLOSES, name=name))
            elif _field_depth(child):
                yield from self._field(child, children)
            elif name == "r":
                yield from self._run(child)
            elif name.endswith(("Start", "End")):
                role = Role.OPENS if name.endswith("Start") else Role.CLOSES
                pair = f"{name.removesuffix('Start').removesuffix('End')} {child.get(f'{W}id')}"
                yield self._keep(Code(role, name=pair), [child])
            elif name not in _DROPPED:
                is_word = name in ("fldSimple", "oMath")
                yield self._keep(Code(Role.WORD if is_word else Role.POINT), [child])

    def _field(self, first: Element, others: Iterator[Element]) -> Iterator[_Text | Code]:
        """A field, such as a page number, is a word. A link's text, or a long field's, is text."""
        field, depth = [first], _field_depth(first)
        while depth > 0 and (following := next(others, None)) is not None:
            field.append(following)
            depth += _field_depth(following)
        instruction = "".join(part.text or "" for e in field for part in e.iter(f"{W}instrText"))
        shown = next((n + 1 for n, run in enumerate(field) if _has(run, "separate")), len(field))
        if not depth and not instruction.lstrip().startswith("HYPERLINK"):
            yield self._keep(Code(Role.WORD), field)
            return
        end = len(field) - (depth == 0 and shown < len(field))
        yield self._keep(Code(Role.BREAK if depth else Role.OPENS, name="field"), field[:shown])
        yield from self._items(field[shown:end])
        yield self._keep(Code(Role.BREAK if depth else Role.CLOSES, name="field"), field[end:])

    def _run(self, run: Element) -> Iterator[_Text | Code]:
        properties = run.find(f"{W}rPr")
        if run.find(f"{W}rPr/{W}vanish") is not None:
            yield self._keep(Code(Role.POINT), [run])
            return
        if _is_code(run.find(f"{W}rPr/{W}rStyle")):
            yield self._keep(Code(Role.WORD, text="".join(map(str, run.itertext()))), [run])
            return
        shaping = (
            setting
            for setting in _children(properties)
            if local_name(setting) not in _NO_FORMATTING
        )
        look = b"".join(etree.tostring(setting, with_tail=False) for setting in shaping)
        self._properties.setdefault(look, properties)
        for child in run:
            name = local_name(child)
            if name == "t" or name in _AS_TEXT:
                yield _Text(_AS_TEXT.get(name, child.text or ""), look)
            elif name != "rPr" and name not in _DROPPED:
                role = (
                    Role.BREAK if name in _BREAKS else Role.UNTOLD if name == "sym" else Role.POINT
                )
                code = Code(role)
                self._kept[code] = [(child, run)]
                yield code

    def _keep(self, code: Code, elements: Sequence[Element]) -> Code:
        self._kept[code] = [(element, None) for element in elements]
        return code

    def _with_spans(self, items: Sequence[_Text | Code]) -> Iterator[Piece]:
        for look, group in groupby(
            items, lambda item: item.look if isinstance(item, _Text) else None
        ):
            pieces = [item.text if isinstance(item, _Text) else item for item in group]
            if look is None or look == self._usual:
                yield from pieces
            else:
                is_raised = any(map(_may_raise, _children(self._properties[look])))
                opening = Code(Role.OPENS, name="look", may_be_raised=is_raised)
                self._looks[opening] = look
                yield from (opening, *pieces, Code(Role.CLOSES, name="look"))


def _new_run(parent: Element, properties: Element | None) -> Element:
    run = etree.SubElement(parent, f"{W}r")
    if properties is not None:
        run.append(xml.copy_of(properties))
    return run


def _children(properties: Element | None) -> list[Element]:
    return [] if properties is None else list(properties)


def _may_raise(setting: Element) -> bool:
    """A character style may, as that of a footnote's mark does."""
    return local_name(setting) in ("vertAlign", "position", "rStyle")


def _has(run: Element, kind: str) -> int:
    return len(run.findall(f"{W}fldChar[@{W}fldCharType='{kind}']"))


def _field_depth(run: Element) -> int:
    return _has(run, "begin") - _has(run, "end")


def _is_code(style: Element | None) -> bool:
    return style is not None and any(
        name in style.get(f"{W}val", "").lower() for name in _CODE_STYLES
    )
