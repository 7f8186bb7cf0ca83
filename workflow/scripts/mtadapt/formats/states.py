"""Whose work a unit of XLIFF or TMX is, so that a person's stays and a machine's is told."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mtadapt.formats.xml import Element, inherited, local_name

_UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
# What mtadapt writes: a state and a qualifier in XLIFF 1.2, and a subState in XLIFF 2.
_NEEDS_REVIEW = "needs-review-translation"
_MACHINE_QUALIFIER, _MEMORY_QUALIFIER = "mt-suggestion", "leveraged-tm"
_MACHINE_SUBSTATE, _MEMORY_SUBSTATE = "mtadapt:machine-translation", "mtadapt:memory-match"

BY_MACHINE = "unreviewed_machine_translation"
"""The reason under which such a unit is counted as left out."""

_STALE_STATES = ("needs-adaptation", "needs-l10n")
_REVIEWED_STATES = ("reviewed", "signed-off", "final")
_TRADOS_CONFIRMED = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_MEMOQ_CONFIRMED = ("ManuallyConfirmed", "Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread")
MEMOQ, PHRASE = "MQXliff", "http://www.memsource.com/mxlf/2.0"
_MEMOQ, _PHRASE = f"{{{MEMOQ}}}", f"{{{PHRASE}}}"
_LOCKS = ("locked", f"{_MEMOQ}locked", f"{_PHRASE}locked")
_LOCKED = ("yes", "true", "locked", "1")
# Each tool's marks for a machine's draft, and for an exact match that awaits review.
_TRADOS_MARKS = (
    {"conf": "Draft", "origin": "mt", "origin-system": "mtadapt"},
    {"conf": "Draft", "origin": "tm", "origin-system": "mtadapt", "percent": "100"},
)
_MARKS_OF_A_UNIT = {
    MEMOQ: (
        {f"{_MEMOQ}status": "MachineTranslated"},
        {f"{_MEMOQ}status": "PreTranslated", f"{_MEMOQ}percent": "100"},
    ),
    PHRASE: (
        {f"{_PHRASE}confirmed": "0", f"{_PHRASE}trans-origin": "mt"},
        {f"{_PHRASE}confirmed": "0", f"{_PHRASE}trans-origin": "tm", f"{_PHRASE}score": "1.0"},
    ),
}
# Each tool has its word: mt, nmt, leveraged-mt, MachineTranslated, automatic-translation.
_MACHINE = re.compile(r"\b[an]?mt\b|machine.?trans|automat(ic|ed).?trans", re.IGNORECASE)
# Without its mark, MT may be a translator's initials.
_MACHINE_USER = re.compile(r"mt!|machine.?trans|deepl\b|google.?trans|mtadapt", re.IGNORECASE)


def is_locked(holder: Element, source: Element) -> bool:
    """Tell whether a segment is locked. `holder` is a `trans-unit`, or XLIFF 2's `segment`."""
    locks = [inherited(holder, name) for name in _LOCKS]
    locks += [segment.get("locked", "") for segment in _trados_segments(holder, source)]
    return any(lock.lower() in _LOCKED for lock in locks)


def is_confirmed(holder: Element, source: Element) -> bool:
    """Tell whether a person has accepted a segment as it is, which may be empty on purpose."""
    return (
        _state_of(holder) in _REVIEWED_STATES
        or holder.get("approved") == "yes"
        or _is_confirmed_in_a_tool(holder, _trados_segments(holder, source))
    )


def is_not_started(holder: Element, source: Element) -> bool:
    """Tell whether a segment's status says that nobody has translated it."""
    trados = _trados_segments(holder, source)
    if trados:
        return all(segment.get("conf", "Unspecified") == "Unspecified" for segment in trados)
    return (
        _state_of(holder) in _UNTRANSLATED_STATES or holder.get(f"{_MEMOQ}status") == "NotStarted"
    )


def marks_of_target(holder: Element, is_from_memory: bool) -> dict[str, str]:
    """Give the attributes of a filled `target`, by which `xliff_fault` leaves it out.

    A target of several segments counts as a machine's if any of them is.
    """
    if local_name(holder) == "segment":
        return {}
    was_machines = holder.find(f"{{*}}target[@state-qualifier='{_MACHINE_QUALIFIER}']/{{*}}mrk")
    is_recalled = is_from_memory and was_machines is None
    qualifier = _MEMORY_QUALIFIER if is_recalled else _MACHINE_QUALIFIER
    return {"state": _NEEDS_REVIEW, "state-qualifier": qualifier}


def marks_beside_target(
    holder: Element, is_from_memory: Mapping[Element, bool]
) -> Iterator[tuple[Element, dict[str, str]]]:
    """Yield the other elements to mark, for sources whose translations have been filled in."""
    is_recalled = all(is_from_memory.values())
    if local_name(holder) == "segment":
        substate = _MEMORY_SUBSTATE if is_recalled else _MACHINE_SUBSTATE
        yield holder, {"state": "translated", "subState": substate}
        return
    for tool, marks in _MARKS_OF_A_UNIT.items():
        if tool in holder.nsmap.values():
            yield holder, marks[is_recalled]
    for source, is_match in is_from_memory.items():
        for segment in _trados_segments(holder, source):
            yield segment, _TRADOS_MARKS[is_match]


def xliff_fault(unit: Element, target: Element | None) -> str | None:
    """Why a target, or one segment of it, is no person's finished translation."""
    if target is None:
        return None
    around = [target, *target.iterancestors("{*}target", "{*}segment")]
    state, qualifier, substate = (
        _nearest(around, name) for name in ("state", "state-qualifier", "subState")
    )
    # Tools fill such a target with a copy of the source, or an older source's translation.
    if state in _UNTRANSLATED_STATES:
        return "untranslated"
    if state in _STALE_STATES:
        return "needs_adaptation"
    trados = _trados_segments(unit, target)
    if state in _REVIEWED_STATES or _is_confirmed_in_a_tool(unit, trados):
        return None
    # An editor that accepts a suggestion changes its state, and leaves its qualifier.
    if (state, qualifier) == ("translated", _MACHINE_QUALIFIER):
        return None
    if any(map(_MACHINE.search, [state, qualifier, substate, *_origins_in_a_tool(unit, trados)])):
        return BY_MACHINE
    if state.startswith("needs-review") or substate == _MEMORY_SUBSTATE:
        return "needs_review"
    return None


def is_unreviewed_in_tmx(unit: Element, variants: Sequence[Element]) -> bool:
    """Whether a machine made the unit, or one of these variants, and no person has confirmed it."""
    holders = [unit, *variants]
    props = {
        prop.get("type", "").lower(): prop.text or ""
        for holder in holders
        for prop in holder.iterchildren("{*}prop")
    }
    if props.get("x-confirmationlevel") in _TRADOS_CONFIRMED:
        return False
    creators = {holder.get("creationid", "") for holder in holders}
    editors = {holder.get("changeid", "") for holder in holders} - {""}
    if any(map(_MACHINE_USER.match, editors)):
        return True
    has_machine_origin = bool(_MACHINE.search(props.get("x-origin", "")))
    is_by_machine = has_machine_origin or any(map(_MACHINE_USER.match, creators))
    return is_by_machine and editors <= creators


def context_of(unit: Element) -> str:
    """Give what tells an XLIFF unit from others with its source, as gettext or Angular had it."""
    stated = (
        element.text or ""
        for element in unit.iter("{*}context", "{*}note")
        if element.get("context-type", "").endswith("msgctxt")
        or "meaning" in (element.get("from"), element.get("category"))
    )
    return next(stated, "")


def _state_of(holder: Element) -> str:
    if local_name(holder) == "segment":
        return holder.get("state", "initial")
    return _nearest([*holder.iterchildren("{*}target"), holder], "state")


def _nearest(elements: Sequence[Element], attribute: str) -> str:
    return next(filter(None, (element.get(attribute) for element in elements)), "")


def _trados_segments(unit: Element, target: Element) -> list[Element]:
    """Trados describes a unit's segments beside its target."""
    described = unit.findall("{*}seg-defs/{*}seg")
    # The halves of a split segment have a space in their ids.
    mid = target.get("mid", "").replace("_x0020_", " ")
    return [segment for segment in described if not mid or segment.get("id") == mid]


def _is_confirmed_in_a_tool(unit: Element, trados: Sequence[Element]) -> bool:
    if trados:
        return all(segment.get("conf") in _TRADOS_CONFIRMED for segment in trados)
    return (
        unit.get("approved") == "yes"
        or unit.get(f"{_MEMOQ}status") in _MEMOQ_CONFIRMED
        # Phrase gives the number of the workflow's step.
        or unit.get(f"{_PHRASE}confirmed", "0") not in ("0", "false")
    )


def _origins_in_a_tool(unit: Element, trados: Sequence[Element]) -> list[str]:
    """Earlier origins count too: a draft that someone has begun to edit is not yet reviewed."""
    inserted = (match.get("source", "") for match in unit.iterfind(f"{_MEMOQ}insertedmatch"))
    return [
        *(
            step.get("origin", "")
            for segment in trados
            for step in segment.iter("{*}seg", "{*}prev-origin")
        ),
        unit.get(f"{_MEMOQ}status", ""),
        # As in `MT / DeepL`, or `TM / its name`.
        *(name.partition("/")[0] for name in inserted),
        unit.get(f"{_PHRASE}trans-origin", ""),
    ]
