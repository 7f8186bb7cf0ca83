"""The arguments that a message takes from its program, and how two messages differ in them."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple


class MalformedError(ValueError):
    """A text breaks the rules of its syntax. The message says how, in words for a reviewer."""


class Argument(NamedTuple):
    type: Hashable
    spelling: str


Arguments = Mapping[int | str, Argument]
"""By number, or by name."""


def difference(source: Arguments, translation: Arguments, may_omit: bool = False) -> str | None:
    """Name the first argument that a translation adds, changes or leaves out."""
    for key, argument in translation.items():
        if key not in source:
            return f"{argument.spelling} is not in the source"
        if argument.type != source[key].type:
            return f"{argument.spelling} stands in the place of {source[key].spelling}"
    missing = [argument.spelling for key, argument in source.items() if key not in translation]
    return f"{missing[0]} is missing" if missing and not may_omit else None
