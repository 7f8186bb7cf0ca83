"""Where a translation came from, and the stored translation that is nearest to it."""

from typing import Literal, NamedTuple

Origin = Literal["memory", "model", "primed model", "mixed", "untranslated"]
"""A passage is `mixed` if only some of its sentences came from the memory."""


class Match(NamedTuple):
    """A pair that a person translated, whose source is like the one at hand."""

    source: str
    translation: str
    percent: int
    """How alike the two sources are. Only an exact match has 100."""
