"""Telling a table's header from its data."""

import re
from collections.abc import Sequence

from mtadapt import languages

_ROLE = re.compile(r"source|target|src|tgt|trg|original|translation|reference")
_TITLE = re.compile(r"(.*?)(?:[ _](?:text|sentence|segment)s?)?(?: ?\(.*\))?", re.DOTALL)
# With a script or a region
_LONG_CODE = re.compile(r"[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?")
MOST_CHARACTERS = 60


def wanted_language(title: str, wanted: Sequence[str]) -> str | None:
    """`fr`, `fra`, `fr-FR`, `French` and `français` all name the column of `fr`."""
    if (core := _core(title)) in wanted:
        return core
    by_code = languages.among(core, wanted) if _LONG_CODE.fullmatch(core) else None
    return by_code or languages.among(languages.named(core) or "", wanted)


def is_title(cell: str) -> bool:
    """A rare language's name or code is too often a word, and so does not count."""
    core = _core(cell)
    return bool(_ROLE.fullmatch(core) or is_code(core) or len(languages.named(core) or "") == 2)


def is_code(cell: str) -> bool:
    return bool(_LONG_CODE.fullmatch(cell.strip().lower())) and languages.is_code(cell)


def _core(title: str) -> str:
    found = len(title) <= MOST_CHARACTERS and _TITLE.fullmatch(title.strip().lower())
    return found[1] if found else ""
