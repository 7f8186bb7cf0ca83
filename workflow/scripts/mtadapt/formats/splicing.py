"""Changing a few places of a file's text, so that all the rest stays as it is."""

from collections.abc import Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class OverlapError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(f"Two changes overlap in line {line}.")
        self.line = line


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Make changes that do not overlap. Insertions at one place come in the order given."""
    parts, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if start < done:
            raise OverlapError(text.count("\n", 0, start) + 1)
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def line_end_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
