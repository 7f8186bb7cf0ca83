"""A translation as a person saved it, which is what a memory holds."""

from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.formats.inline_codes import Coded, spellings_of


class SavedPair(NamedTuple):
    source: str
    target: str
    """With their line breaks and spaces, but without a tool's inline codes."""
    context: str | None = None
    """None if its file has no contexts at all."""
    plural: tuple[str, str, int] | None = None
    """If it is one form of a message: both sources, and the first count that the form is for."""
    spellings: Sequence[tuple[str, str]] = ()
    """The same pair as other documents may have it: with codes, or as a message without plurals."""
    flags: Sequence[str] | None = None
    """Those of a gettext message, such as `c-format`. No memory stores them."""


def of_elements(sides: Sequence[Coded], plain: Sequence[str]) -> SavedPair:
    """Make a pair of two segments of TMX or XLIFF. `plain` has their texts without codes."""
    source, target = sides
    texts = ["".join(piece for piece in side if isinstance(piece, str)) for side in sides]
    if all(isinstance(piece, str) for piece in (*source, *target)):
        return SavedPair(texts[0], texts[1])
    return SavedPair(plain[0], plain[1], spellings=spellings_of(source, target))
