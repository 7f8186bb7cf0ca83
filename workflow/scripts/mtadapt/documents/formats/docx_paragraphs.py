"""A Word paragraph as a passage. Runs that differ from its usual formatting are spans."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex
from lxml import etree

from mtadapt.documents.formats import xml_trees as xml
from mtadapt.documents.formats.docx_properties import CodeStyles, Languages, W, is_on
from mtadapt.formats.xml import Element, local_name
from mtadapt.translator.markup.inline import (
    Code,
    Piece,
    Pieces,
    Role,
    merged,
    with_placeholders_as_text,
)

_CONTAINERS = (
    *("hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "sdtContent", "dir", "bdo"),
)
_BREAKS = ("br", "cr", "tab", "ptab")
_AS_TEXT = {"noBreakHyphen": "\u2011", "softHyphen": ""}
# Word works these out again.
_DROPPED = ("proofErr", "lastRenderedPageBreak")
_NO_FORMATTING = ("lang", "noProof", "rtl")
_ROLES = {"fldSimple": Role.WORD, "oMath": Role.WORD, "sdt": Role.WORD, "ruby": Role.WORD}
_REASONS = {
    **dict.fromkeys(("fldSimple", "sdt"), "in fields"),
    **dict.fromkeys(("del", "moveFrom"), "deleted in tracked changes"),
    "ruby": "with ruby readings",
    "AlternateContent": "in content for other programs",
}
# In a run that is marked as right to left, Word would turn the order of these words round.
_LATIN = regex.compile(r"(\p{Latin}(?:[\p{Latin}\P{L}]*[\p{Latin}\d])?)")


class _Text(NamedTuple):
    text: str
    look: bytes
    """Its run's properties, as a key."""


class Paragraph:
    def __init__(
        self,
        element: Element,
        styles: CodeStyles,
        languages: Languages,
        skip: Callable[[str], None],
    ) -> None:
        """`skip` is told the reason for each piece of text that is not translated."""
        self._element, self._styles, self._languages, self._skip = element, styles, languages, skip
        self._properties: dict[bytes, Element | None] = {}
        self._longest = Counter[bytes]()
        self._looks: dict[Code, bytes] = {}
        self._containers: dict[Code, Element] = {}
        self._kept: dict[Code, list[tuple[Element, Element | None]]] = {}
        """Elements that are moved whole, each with the run that it was in, if any."""
        items = []
        if styles.has(element.find(f"{W}pPr/{W}pStyle")):
            self._count("in code", [element])
        elif any(map(_is_bound, element.iterancestors(f"{W}sdt"))):
            self._count("in fields", [element])
        else:
            items = list(self._items(element))
        lengths = Counter[bytes]()
        for item in items:
            if isinstance(item, _Text):
                lengths[item.look] += sum(map(str.isalpha, item.text))
        self._usual = max(lengths, key=lengths.__getitem__, default=b"")
        self.pieces = merged(self._with_spans(items))

    def write(self, pieces: Pieces) -> None:
        parents, looks = [self._element], [self._usual]
        self._element[:] = self._element.findall(f"{W}pPr")
        self._languages.set_in_paragraph(self._element)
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
                container = self._containers[piece]
                properties = (inner for inner in container if local_name(inner).endswith("Pr"))
                parents.append(xml.shell_of(container, properties))
                parents[-2].append(parents[-1])
            else:
                (looks if piece.name == "look" else parents).pop()

    def _write_text(self, parent: Element, text: str, look: bytes) -> None:
        is_right_to_left = self._languages.is_right_to_left
        for number, part in enumerate(_LATIN.split(text) if is_right_to_left else [text]):
            if part:
                run = _new_run(parent, self._properties[look])
                self._languages.set_in_run(run, is_right_to_left and not number % 2)
                element = etree.SubElement(run, f"{W}t")
                element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                xml.append_text(element, part)

    def _items(self, parent: Iterable[Element]) -> Iterator[_Text | Code]:
        children = iter([child for child in parent if not local_name(child).endswith("Pr")])
        for child in children:
            name = local_name(child)
            if (name in _CONTAINERS and not _is_bound(child)) or _is_link(child.get(f"{W}instr")):
                opening = Code(Role.OPENS, name=name)
                self._containers[opening] = child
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
                yield self._keep(self._code_for(child), [child])

    def _code_for(self, element: Element) -> Code:
        name = local_name(element)
        if name in _REASONS and element.find(f".//{W}p") is None:
            self._count(_REASONS[name], [element])
        if name in _ROLES:
            return Code(_ROLES[name], text=_shown([element]))
        return Code(Role.BREAK if name in _BREAKS else Role.UNTOLD if name == "sym" else Role.POINT)

    def _count(self, reason: str, elements: Sequence[Element]) -> None:
        if any(map(str.isalpha, _shown(elements))):
            self._skip(reason)

    def _field(self, first: Element, others: Iterator[Element]) -> Iterator[_Text | Code]:
        """A field, such as a page number, is a word. A link's text, or a long field's, is text."""
        field, depth = [first], _field_depth(first)
        while depth > 0 and (following := next(others, None)) is not None:
            field.append(following)
            depth += _field_depth(following)
        instruction = "".join(part.text or "" for e in field for part in e.iter(f"{W}instrText"))
        shown = next((n + 1 for n, run in enumerate(field) if _has(run, "separate")), len(field))
        if not depth and not _is_link(instruction):
            self._count("in fields", field)
            yield self._keep(Code(Role.WORD, text=_shown(field)), field)
            return
        end = len(field) - (depth == 0 and shown < len(field))
        yield self._keep(Code(Role.BREAK if depth else Role.OPENS, name="field"), field[:shown])
        yield from self._items(field[shown:end])
        yield self._keep(Code(Role.BREAK if depth else Role.CLOSES, name="field"), field[end:])

    def _run(self, run: Element) -> Iterator[_Text | Code]:
        properties = run.find(f"{W}rPr")
        if is_on(run.find(f"{W}rPr/{W}vanish")):
            self._count("hidden", [run])
            yield self._keep(Code(Role.POINT), [run])
            return
        if self._styles.has(run.find(f"{W}rPr/{W}rStyle")):
            yield self._keep(Code(Role.WORD, text=_shown([run])), [run])
            return
        shaping = (
            setting
            for setting in _children(properties)
            if local_name(setting) not in _NO_FORMATTING
        )
        look = b"".join(etree.tostring(setting, with_tail=False) for setting in shaping)
        length = sum(len(text.text or "") for text in run.iterchildren(f"{W}t"))
        if length >= self._longest[look]:
            self._longest[look], self._properties[look] = length, properties
        for child in run:
            name = local_name(child)
            if name == "t" or name in _AS_TEXT:
                yield _Text(_AS_TEXT.get(name, child.text or ""), look)
            elif name != "rPr" and name not in _DROPPED:
                code = self._code_for(child)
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


def _shown(elements: Sequence[Element]) -> str:
    return "".join(text.text or "" for e in elements for text in e.iter(f"{W}t", f"{W}delText"))


def _is_link(instruction: str | None) -> bool:
    return (instruction or "").lstrip().upper().startswith("HYPERLINK")


def _is_bound(control: Element) -> bool:
    """Word fills such a control from the file's data, whatever text it has."""
    return control.find(f"{W}sdtPr/{W}dataBinding") is not None
