"""File names with wildcards, and which of them belong together."""

import re
from collections.abc import Iterable, Sequence

from mtadapt.errors import UserError

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_WILDCARDS = re.compile(r"(\*\*/|\*|\?)")
_MEANINGS = {"**/": "((?:.*/)?)", "*": "([^/]*)", "?": "([^/])"}


def is_archive(name: object) -> bool:
    return bool(_ARCHIVE.search(str(name)))


def has_wildcard(pattern: str) -> bool:
    return bool(_WILDCARDS.search(pattern))


def matching(pattern: str, names: Iterable[str]) -> dict[tuple[str, ...], str]:
    """The names that fit, in order, each by what the wildcards stand for in it."""
    parts = (_MEANINGS.get(part) or re.escape(part) for part in _WILDCARDS.split(pattern))
    fit = re.compile("".join(parts), re.IGNORECASE)
    return {found.groups(): found[0] for found in map(fit.fullmatch, sorted(names)) if found}


def paired(sides: Sequence[dict[tuple[str, ...], str]], where: object) -> list[tuple[str, ...]]:
    """Join each side's matches. Pairing by order would shift all that follow a missing file."""
    if all(len(side) == 1 for side in sides):
        return [tuple(name for side in sides for name in side.values())]
    for side in sides:
        for key, name in side.items():
            if not all(key in other for other in sides):
                raise UserError(
                    f"{where}: {name} has no counterpart in the other language. "
                    "Add it, or narrow the pattern."
                )
    return [tuple(side[key] for side in sides) for key in sides[0]]
