"""The text of a TMX or XLIFF segment, without the codes that stand for its formatting."""

import html
import re
from collections.abc import Iterator, Mapping

from mtadapt.formats.xml import Element, local_name, unindented

_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}
# A line break or a tab still parts the words around it. No XML text can hold this stand-in.
_GAP = "\0"
_GAPS = re.compile(r"( *)\0[\0 ]*(?=(.?))")
BREAK_KINDS = {"lb", "pb", "x-br", "x-tab", "xlf:lb", "xlf:pb"}
_BREAK = re.compile(
    r"</?(w:)?(br|tab|p|li|div|td|th|h[1-6])\d*\b|\\(line|par|tab|n|t)\b", re.IGNORECASE
)
_MEMOQ_CHARACTER = re.compile(r'<mq:ch val="([^"]+)"\s*/>')
_ENTITY = re.compile(r"&(amp;)*#?\w+;")
_OMEGAT_TAG = re.compile(r"</?[a-zA-Z]+\d+/?>")


def text_without_codes(element: Element | None, originals: Mapping[str, str]) -> str:
    """`originals` has what XLIFF 2's codes refer to."""
    return "" if element is None else _closed(unindented("".join(_pieces(element, originals))))


def without_omegat_tags(text: str) -> str:
    """OmegaT writes its own, such as <f0>, as text."""
    return _closed(_OMEGAT_TAG.sub(lambda tag: _standing_for(tag[0]), text))


def _pieces(element: Element, originals: Mapping[str, str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _CODES:
            original = child.text or originals.get(child.get("dataRef", ""))
            is_break = BREAK_KINDS.intersection(child.values())
            stated = child.get("equiv") or child.get("equiv-text") or ""
            yield _GAP if is_break else _standing_for(original or stated)
        elif name and not _is_deleted(child):
            yield _standing_for(originals.get(child.get("dataRefStart", ""), ""))
            yield from _pieces(child, originals)
            yield _standing_for(originals.get(child.get("dataRefEnd", ""), ""))
        yield child.tail or ""


def _standing_for(code: str) -> str:
    """A gap, a character that a tool has protected, or nothing."""
    protected = _MEMOQ_CHARACTER.fullmatch(code.strip())
    character = protected[1] if protected else ""
    entity = character or code
    if _ENTITY.fullmatch(entity):
        character = html.unescape(re.sub("(amp;)+(?=.)", "", entity))
        character = "" if _ENTITY.fullmatch(character) else character
    if character.strip(" \t\r\n"):
        return character
    return _GAP if character or code.isspace() or _BREAK.search(code) else ""


def _is_deleted(mark: Element) -> bool:
    """By a reviser, in Trados or memoQ."""
    return mark.get("mtype") == "x-sdl-deleted" or mark.get("{MQXliff}tctype") == "del"


def _closed(text: str) -> str:
    return _GAPS.sub(lambda gap: gap[1] if gap[2] in ".,)]" else " ", text)
