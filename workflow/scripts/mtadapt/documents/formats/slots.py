"""Changing a text file in place: translations fill its slots, and every other byte stays."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mtadapt.documents.outcomes import Outcome, Translate
from mtadapt.documents.syntax.names import PROSE
from mtadapt.formats.splicing import Splice, spliced
from mtadapt.translator.markup.inline import (
    Code,
    Passage,
    Pieces,
    merged,
    read_aloud,
    with_placeholders_as_text,
)


@dataclass(frozen=True, eq=False)
class Slot:
    """A stretch of a file that holds a passage."""

    start: int
    end: int
    pieces: Pieces
    line: int
    spell: Callable[[Pieces], str | None]
    """Writes a translation as the file needs it there, or gives None to keep the source."""
    inner: Mapping[Code, Sequence["Change"]] = field(default_factory=dict)
    """Changes within the markup of its codes, such as a link's title."""


Change = Splice | Slot


def filled(text: str, changes: Sequence[Change], translate: Translate) -> str:
    """Translate all the slots at once, and give the text with the changes made."""
    slots = [slot for slot in _slots_in(changes) if has_words(slot.pieces)]
    outcomes = translate([prose(slot.pieces, f"line {slot.line}") for slot in slots])
    return _changed(text, changes, dict(zip(slots, outcomes, strict=True)))


def prose(pieces: Pieces, place: str) -> Passage:
    return Passage(pieces, place, syntax=frozenset({PROSE}))


def has_words(pieces: Pieces) -> bool:
    return any(isinstance(piece, str) and any(map(str.isalpha, piece)) for piece in pieces)


def new_pieces(source: Pieces, outcome: Outcome) -> Pieces | None:
    """Give the translation, unless it is the same as the source or would leave a hole."""
    new, old = (with_placeholders_as_text(pieces) for pieces in (outcome.pieces, source))
    is_empty = not any(piece.strip() for piece in new if isinstance(piece, str))
    is_same = read_aloud(new) == read_aloud(old) and _unspaced(new) == _unspaced(old)
    return None if outcome.origin == "untranslated" or is_empty or is_same else outcome.pieces


def _unspaced(pieces: Pieces) -> Pieces:
    """A space may have moved to the other side of a tag."""
    return merged(piece.strip() if isinstance(piece, str) else piece for piece in pieces)


def _slots_in(changes: Sequence[Change]) -> Iterator[Slot]:
    for change in changes:
        if isinstance(change, Slot):
            yield change
            for inner in change.inner.values():
                yield from _slots_in(inner)


def _changed(text: str, changes: Sequence[Change], outcomes: Mapping[Slot, Outcome]) -> str:
    splices = [change for change in changes if isinstance(change, Splice)]
    for slot in changes:
        if isinstance(slot, Slot) and (new := _spelt(slot, outcomes)) is not None:
            splices.append(Splice(slot.start, slot.end, new))
    return spliced(text, splices)


def _spelt(slot: Slot, outcomes: Mapping[Slot, Outcome]) -> str | None:
    outcome = outcomes.get(slot, Outcome(slot.pieces))
    if outcome.origin == "untranslated":
        return None
    codes = {
        code: replace(code, markup=markup)
        for code, inner in slot.inner.items()
        if (markup := _changed(code.markup, inner, outcomes)) != code.markup
    }
    pieces = new_pieces(slot.pieces, outcome)
    if pieces is None and not codes:
        return None
    return slot.spell([p if isinstance(p, str) else codes.get(p, p) for p in pieces or slot.pieces])
