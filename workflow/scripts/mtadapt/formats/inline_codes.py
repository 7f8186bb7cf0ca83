"""The text of a TMX or XLIFF segment, and the codes that stand for its formatting."""

import html
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from mtadapt.formats.xml import XML_SPACE, Element, inherited, local_name, unindented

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
_OMEGAT_TAG = re.compile(r"(</?[a-zA-Z]+\d+/?>)")
_WRAPPED_BY_AN_EDITOR = re.compile(r"(?<!\s)\s*\n[ \t]+")

# In a memory's source, a code is one of these. In its target, it is the number of the source's.
OPENING, CLOSING, STANDALONE = "\0(\0", "\0)\0", "\0.\0"
SPANS = ("g", "pc", "mrk", "hi")
ENDS = {
    **dict.fromkeys(("bpt", "bx"), (OPENING, ("i", "rid", "id"))),
    **dict.fromkeys(("ept", "ex"), (CLOSING, ("i", "rid", "id"))),
    **dict.fromkeys(("sc", "sm"), (OPENING, ("id",))),
    **dict.fromkeys(("ec", "em"), (CLOSING, ("startRef", "id"))),
}
"""The codes that are one end of a pair, and the attributes that may say which pair."""

Other = TypeVar("Other")


class SavedCode(NamedTuple):
    mark: str
    identity: str
    """The same in a source and in its translation."""
    original: str = ""
    """As the file that was translated spells it, if the tool has kept that."""
    text: str = ""
    """What is read in its place."""


Coded = list[str | SavedCode]


def text_without_codes(element: Element | None, originals: Mapping[str, str]) -> str:
    """`originals` has what XLIFF 2's codes refer to."""
    return "" if element is None else _closed(unindented("".join(_pieces(element, originals))))


def without_omegat_tags(text: str) -> str:
    """OmegaT writes its own, such as <f0>, as text."""
    return _closed(_OMEGAT_TAG.sub(lambda tag: _standing_for(tag[0]), text))


def coded(element: Element | None, originals: Mapping[str, str]) -> Coded:
    """Give a segment's text just as it was saved, and its codes."""
    return [] if element is None else list(_walk(element, originals, {}))


def with_omegat_tags(side: Coded) -> Coded:
    def as_code(tag: str) -> SavedCode:
        mark = CLOSING if tag[1] == "/" else STANDALONE if tag[-2] == "/" else OPENING
        return SavedCode(mark, tag, text=_standing_for(tag))

    return [
        as_code(part) if position % 2 and isinstance(part, str) else part
        for piece in side
        for position, part in enumerate(
            _OMEGAT_TAG.split(piece) if isinstance(piece, str) else [piece]
        )
    ]


def unwrapped_in(element: Element, pieces: Sequence[str | Other]) -> list[str | Other]:
    """An editor that indents an XLIFF file wraps its lines too, unless their spaces count."""
    if inherited(element, XML_SPACE) == "preserve":
        return list(pieces)
    return [_WRAPPED_BY_AN_EDITOR.sub(" ", p) if isinstance(p, str) else p for p in pieces]


def spellings_of(source: Coded, target: Coded) -> list[tuple[str, str]]:
    """Spell a pair with marks for its codes, and as the translated file had it if that is known.

    A code that only the target has can be in no other document, so only its text stays.
    """
    numbers: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for number, code in enumerate(piece for piece in source if isinstance(piece, SavedCode)):
        numbers[code.mark, code.identity].append(number)

    def numbered(code: SavedCode) -> str:
        waiting = numbers[code.mark, code.identity]
        return f"\0{waiting.popleft()}\0" if waiting else code.text.replace(_GAP, " ")

    def as_in_the_file(side: Coded) -> str:
        return "".join(piece if isinstance(piece, str) else piece.original for piece in side)

    marked = "".join(piece if isinstance(piece, str) else piece.mark for piece in source)
    spellings = [(marked, "".join(p if isinstance(p, str) else numbered(p) for p in target))]
    if all(isinstance(piece, str) or piece.original for piece in (*source, *target)):
        spellings.append((as_in_the_file(source), as_in_the_file(target)))
    return spellings


def numbered_parts(target: str) -> list[str | int]:
    """Cut a target that `spellings_of` has marked into its text and the numbers of its codes."""
    return [int(part) if n % 2 else part for n, part in enumerate(target.split("\0"))]


def is_protected(span: Element) -> bool:
    return span.get("translate") == "no" or span.get("mtype") == "protected"


def pair_of(end: Element) -> str:
    """Name the pair that one of `ENDS` belongs to, within its segment."""
    return next(filter(None, map(end.get, ENDS[local_name(end)][1])), "")


def _walk(
    element: Element, originals: Mapping[str, str], opened: dict[str, str]
) -> Iterator[str | SavedCode]:
    """`opened` has the identity of each pair so far, as only its opening code says that."""
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if not name or _is_deleted(child):
            pass
        elif name in SPANS and not is_protected(child):
            identity = child.get("x") or child.get("id") or child.get("mid") or ""
            start, end = (
                originals.get(child.get(f"dataRef{at}", ""), "") for at in ("Start", "End")
            )
            yield SavedCode(OPENING, identity, start)
            yield from _walk(child, originals, opened)
            yield SavedCode(CLOSING, identity, end)
        else:
            original = child.text or originals.get(child.get("dataRef", ""), "")
            identity = child.get("x") or child.get("id") or original or child.get("i", "")
            mark = ENDS[name][0] if name in ENDS else STANDALONE
            if name in ENDS:
                identity = opened.setdefault(pair_of(child), identity)
            text = original if name in SPANS else _text_of_code(child, originals)
            yield SavedCode(mark, identity, original, text)
        yield child.tail or ""


def _text_of_code(code: Element, originals: Mapping[str, str]) -> str:
    original = code.text or originals.get(code.get("dataRef", ""))
    stated = code.get("equiv") or code.get("equiv-text") or ""
    return _GAP if BREAK_KINDS.intersection(code.values()) else _standing_for(original or stated)


def _pieces(element: Element, originals: Mapping[str, str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _CODES:
            yield _text_of_code(child, originals)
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
