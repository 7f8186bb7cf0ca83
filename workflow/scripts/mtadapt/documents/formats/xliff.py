"""XLIFF 1.2 and 2. Each segment that has no translation yet gets one, marked as a machine's."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from mtadapt.documents.formats import xml_trees as xml
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError
from mtadapt.formats import states
from mtadapt.formats.inline_codes import BREAK_KINDS
from mtadapt.formats.xml import Element, inherited, local_name, parsed
from mtadapt.languages import as_tag
from mtadapt.translator.markup.inline import (
    Code,
    Passage,
    Piece,
    Pieces,
    Role,
    read_aloud,
    with_placeholders_as_text,
)

_SPANS = ("g", "pc", "mrk")
# A code that is one end of a pair, and the attributes that may say which pair.
_ENDS = {
    **dict.fromkeys(("bpt", "bx"), (Role.OPENS, ("rid", "id"))),
    **dict.fromkeys(("ept", "ex"), (Role.CLOSES, ("rid", "id"))),
    **dict.fromkeys(("sc", "sm"), (Role.OPENS, ("id",))),
    **dict.fromkeys(("ec", "em"), (Role.CLOSES, ("startRef", "id"))),
}
# XLIFF has no name for a superscript, so only the kinds that it does name are known not to be one.
_ON_THE_LINE = {"bold", "italic", "underlined", "xlf:b", "xlf:i", "xlf:u"}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class _Task(NamedTuple):
    source: Element
    target: Element
    place: str


def translate(document: Document, translate: Translate) -> bytes:
    root = parsed(document.content, document.name)
    if local_name(root) != "xliff":
        raise UserError(f"{document.name} is no XLIFF file: its root is <{local_name(root)}>.")
    is_first_version = not root.get("version", "1").startswith("2")
    names = ("source-language", "target-language") if is_first_version else ("srcLang", "trgLang")
    for holder in root.iter("{*}file") if is_first_version else [root]:
        for side, name in enumerate(names):
            document.require_language(holder.get(name), side)
        holder.set(names[1], holder.get(names[1]) or as_tag(document.langs[1]))
    units = list(root.iter("{*}trans-unit", "{*}segment"))
    tasks = [task for unit in units if _is_to_be_translated(unit) for task in _tasks(unit)]
    codes = _Codes()
    passages = [Passage(codes.pieces_of(task.source), task.place, "") for task in tasks]
    for task, outcome in zip(tasks, translate(passages), strict=True):
        codes.fill(task.target, outcome.pieces)
        states.mark_origin(task.target, outcome.origin == "memory")
    return xml.serialised(root)


def _is_to_be_translated(unit: Element) -> bool:
    is_locked = "yes" in (unit.get("approved"), unit.get("locked")) or unit.get("state") == "final"
    return not is_locked and inherited(unit, "translate") != "no"


def _tasks(unit: Element) -> Iterator[_Task]:
    source, segmented, target = (unit.find(f"{{*}}{n}") for n in ("source", "seg-source", "target"))
    if source is None or not _text(source):
        return
    holder = next(unit.iterancestors("{*}unit"), unit)
    place = f"unit {holder.get('id', '')}"
    marks = [] if segmented is None else segmented.findall(".//{*}mrk[@mtype='seg']")
    is_new = target is None or not _text(target)
    if is_new:
        target = _new_target(source, segmented if marks else None, target)
    assert target is not None
    if not marks and _is_due(source, target):
        yield _Task(source, target, place)
    targets = {mark.get("mid"): mark for mark in target.iterfind(".//{*}mrk[@mtype='seg']")}
    for mark in marks:
        counterpart = targets.get(mark.get("mid"))
        if counterpart is not None and (is_new or _is_due(mark, counterpart)):
            yield _Task(mark, counterpart, place)


def _is_due(source: Element, target: Element) -> bool:
    """Some tools fill a new target with a copy of its source."""
    is_copy = _words(source) == _words(target)
    return not _text(target) or (
        is_copy and inherited(target, "state") in states.UNTRANSLATED_STATES
    )


def _new_target(source: Element, segmented: Element | None, old: Element | None) -> Element:
    """What lies between the segments of a unit is copied."""
    target = etree.Element(xml.sibling_tag(source, "target")) if old is None else xml.shell_of(old)
    if space := source.get(_SPACE):
        target.set(_SPACE, space)
    if segmented is not None:
        target.text = segmented.text
        target.extend(deepcopy(segmented))
    last = next(source.itersiblings("{*}seg-source"), source)
    parent = next(source.iterancestors())
    if old is not None:
        target.tail = old.tail
        parent.replace(old, target)
    else:
        previous = last.getprevious()
        indent = parent.text if previous is None else previous.tail
        target.tail, last.tail = last.tail, indent
        parent.insert(parent.index(last) + 1, target)
    return target


def _words(element: Element) -> list[str]:
    return read_aloud(_Codes().pieces_of(element)).split()


def _text(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


class _Codes:
    """Remembers the element behind each code."""

    def __init__(self) -> None:
        self._elements: dict[Code, Element] = {}
        self._runs: dict[Code, Pieces] = {}

    def pieces_of(self, source: Element) -> Pieces:
        pieces = list(self._left_alone(self._walk(source)))
        if inherited(source, _SPACE) == "preserve":
            return pieces
        # An editor that indents the file wraps its lines too.
        return [re.sub(r"\s*\n[ \t]+", " ", p) if isinstance(p, str) else p for p in pieces]

    def fill(self, target: Element, pieces: Pieces) -> None:
        target.text = None
        del target[:]
        self._write(target, pieces)

    def _write(self, parent: Element, pieces: Pieces) -> None:
        parents = [parent]
        for piece in with_placeholders_as_text(pieces):
            if isinstance(piece, str):
                xml.append_text(parents[-1], piece)
            elif piece in self._runs:
                self._write(parents[-1], self._runs[piece])
            elif piece not in self._elements:
                parents.pop()
            elif piece.role is Role.OPENS and local_name(self._elements[piece]) in _SPANS:
                span = xml.shell_of(self._elements[piece])
                parents[-1].append(span)
                parents.append(span)
            else:
                parents[-1].append(xml.copy_of(self._elements[piece]))

    def _walk(self, parent: Element) -> Iterator[Piece]:
        yield parent.text or ""
        for child in parent:
            name = local_name(child)
            may_raise = _ON_THE_LINE.isdisjoint(child.values())
            if name in _SPANS and (
                child.get("translate") == "no" or child.get("mtype") == "protected"
            ):
                yield self._code(child, Code(Role.WORD, text=_text(child)))
            elif name in _SPANS:
                pair = f"span {len(self._elements)}"
                yield self._code(child, Code(Role.OPENS, name=pair, may_be_raised=may_raise))
                yield from self._walk(child)
                yield Code(Role.CLOSES, name=pair)
            elif name in _ENDS:
                role, keys = _ENDS[name]
                pair = next(filter(None, map(child.get, keys)), "")
                is_raising = may_raise and role is Role.OPENS
                yield self._code(child, Code(role, name=pair, may_be_raised=is_raising))
            elif name in ("x", "ph", "cp"):
                is_break = BREAK_KINDS.intersection(child.values())
                role = Role.BREAK if is_break else Role.UNTOLD
                yield self._code(child, Code(role, may_be_raised=may_raise))
            else:
                yield self._code(child, Code(Role.POINT, may_be_raised=may_raise))
            yield child.tail or ""

    def _left_alone(self, walked: Iterator[Piece]) -> Iterator[Piece]:
        """What lies between `<sm translate="no"/>` and its `<em/>` is one word."""
        for piece in walked:
            opens = isinstance(piece, Code) and piece.role is Role.OPENS and piece
            if opens and self._elements[opens].get("translate") == "no":
                run: Pieces = [opens]
                end = (Role.CLOSES, opens.name)
                for inner in walked:
                    run.append(inner)
                    if isinstance(inner, Code) and (inner.role, inner.name) == end:
                        break
                word = Code(Role.WORD, text=read_aloud(run))
                self._runs[word] = run
                yield word
            else:
                yield piece

    def _code(self, element: Element, code: Code) -> Code:
        self._elements[code] = element
        return code
