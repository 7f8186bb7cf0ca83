"""Reading a whole translated file back, and comparing it with the file that came in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import zip_longest
from typing import NamedTuple, Protocol


class Versions(NamedTuple):
    """A document before and after its translation."""

    before: bytes
    after: bytes
    by_people: Collection[str] = ()
    """The translations that came whole from a memory, which stand even if they are wrong."""
    may_replace_fuzzy: bool = False


class Breach(NamedTuple):
    """Something that a translated file must not have."""

    problem: str
    places: Sequence[str] = ()
    """Those that the segment to blame may have, as formats name them. None, if it is the file."""


class UnreadableError(ValueError):
    """A file does not parse. The message says where."""


class Part(NamedTuple):
    """A block of a document, less all that a translation may change."""

    shape: object
    places: Sequence[str]


class _Check(Protocol):
    def breaches(self, versions: Versions) -> Iterable[Breach]: ...


def breaches_in(format_: str, versions: Versions) -> list[Breach]:
    """List all that differs between the two versions, and is not a translation or its mark."""
    check: _Check = import_module(f"mtadapt.documents.checks.{format_}")
    try:
        return list(check.breaches(versions))
    except UnreadableError as error:
        return [Breach(str(error))]


def lines(first: int, last: int) -> list[str]:
    return [f"line {number}" for number in range(first, max(first, last) + 1)]


def changed_parts(before: Sequence[Part], after: Sequence[Part]) -> Iterator[Breach]:
    """Once a part is added or lost, the later ones cannot be compared."""
    for old, new in zip_longest(before, after):
        if old is None or new is None or old.shape != new.shape:
            places = old.places if old else before[-1].places if before else ()
            yield Breach("its structure would change", places)
            if len(before) != len(after):
                return
