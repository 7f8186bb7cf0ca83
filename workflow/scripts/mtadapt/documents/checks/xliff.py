"""Reading an XLIFF file back."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mtadapt.documents.checks.files import Breach, Versions
from mtadapt.documents.checks.trees import Node, attributes_of, name_of, text_in, tree_of

_UNITS = ("trans-unit", "unit")
_SET_BY_A_TRANSLATION = ("target-language", "trgLang")
_NOT_YET_TRANSLATED = ("new", "needs-translation", "initial")


class _Segment(NamedTuple):
    source: Node
    target: Node | None


def breaches(versions: Versions) -> Iterator[Breach]:
    before, after = tree_of(versions.before, "the file"), tree_of(versions.after, "the translation")
    if list(_frame(before)) != list(_frame(after)):
        yield Breach("the elements around its units would change")
        return
    units = (root.iter(*(f"{{*}}{name}" for name in _UNITS)) for root in (before, after))
    for old, new in zip(*units, strict=True):
        problem = _problem(old, new, versions.may_replace_fuzzy)
        if problem:
            yield Breach(problem, [f"unit {old.get('id', '')}"])


def _frame(node: Node) -> Iterator[object]:
    if name_of(node) in _UNITS:
        yield node.get("id")
        return
    attributes = [pair for pair in node.items() if pair[0] not in _SET_BY_A_TRANSLATION]
    yield name_of(node), sorted(attributes), (node.text or "").strip(), len(node)
    for child in node:
        yield from _frame(child)


def _problem(old: Node, new: Node, may_replace_fuzzy: bool) -> str | None:
    before, after = list(_segments(old)), list(_segments(new))
    if [_shape(segment.source) for segment in before] != [_shape(s.source) for s in after]:
        return "its source would change"
    if Counter(_beside_targets(old)) - Counter(_beside_targets(new)):
        return "a note or another part of it would be lost"
    for was, now in zip(before, after, strict=True):
        is_still_blank = _is_blank(was.target) and _is_blank(now.target)
        if is_still_blank or _shape(was.target) == _shape(now.target):
            continue
        if _is_locked(old, was) and _words(now.target) not in (_words(was.source), ""):
            return "a locked segment would be translated"
        if not _is_open(was) and (_is_locked(old, was) or not may_replace_fuzzy):
            return "the translation that was there would change"
        if not _is_blank(now.target) and _codes(now.target) != _codes(now.source):
            return "its inline codes would not be those of its source"
    return None


def _segments(unit: Node) -> Iterator[_Segment]:
    for holder in unit.findall("{*}segment") if name_of(unit) == "unit" else [unit]:
        source, target = holder.find("{*}source"), holder.find("{*}target")
        marks = holder.findall("{*}seg-source//{*}mrk[@mtype='seg']")
        found = [] if target is None else target.findall(".//{*}mrk[@mtype='seg']")
        targets = {mark.get("mid"): mark for mark in found}
        if source is not None:
            is_in_marks = marks and (found or _is_blank(target))
            yield _Segment(source, None if is_in_marks else target)
        yield from (_Segment(mark, targets.get(mark.get("mid"))) for mark in marks)


def _shape(node: Node | None) -> object:
    """All that it holds."""
    if node is None:
        return "", []
    return node.text or "", [(c.tag, sorted(c.items()), _shape(c), c.tail or "") for c in node]


def _beside_targets(node: Node) -> Iterator[tuple[str, str]]:
    for child in node:
        name, text = name_of(child), (child.text or "").strip()
        is_ours = name == "note" and "mtadapt" in f"{text} {child.values()}"
        if name in ("target", "source", "seg-source") or is_ours:
            continue
        # This may hold only the notes of an earlier run.
        if name != "notes":
            yield name, text
        yield from _beside_targets(child)


def _words(node: Node | None) -> str:
    return "" if node is None else "".join(text_in(node).split())


def _is_blank(target: Node | None) -> bool:
    return not _words(target)


def _stated(node: Node, name: str) -> str | None:
    return next(filter(None, (each.get(name) for each in (node, *node.iterancestors()))), None)


def _is_open(segment: _Segment) -> bool:
    if segment.target is None or _words(segment.target) in ("", _words(segment.source)):
        return True
    return _stated(segment.target, "state") in _NOT_YET_TRANSLATED


def _is_locked(unit: Node, segment: _Segment) -> bool:
    """Trados describes a unit's segments beside its target."""
    mid = segment.source.get("mid", "").replace("_x0020_", " ")
    described = [seg for seg in unit.iterfind("{*}seg-defs/{*}seg") if seg.get("id") == mid]
    locks = {attributes_of(node).get("locked") for node in (unit, *described)}
    state = _stated(segment.source if segment.target is None else segment.target, "state")
    is_final = state == "final" or unit.get("approved") == "yes"
    return bool(locks & {"yes", "true", "locked"}) or is_final or _stated(unit, "translate") == "no"


def _codes(node: Node | None) -> set[tuple[str, str | None]]:
    """A set, as a language with more plural forms repeats the codes of a form."""
    found = () if node is None else node.iterdescendants()
    return {(name_of(code), code.get("id")) for code in found if name_of(code) not in ("", "mrk")}
