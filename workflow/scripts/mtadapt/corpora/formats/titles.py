"""Telling a table's header from its data."""

import re
from collections.abc import Sequence

from mtadapt import languages

_ROLE = re.compile(r"source|target|src|tgt|trg|original|translation|reference")
_TITLE = re.compile(r"(.*?)(?:[ _](?:text|sentence|segment)s?)?(?: ?\((.*)\))?", re.DOTALL)
# With a script or a region
_LONG_CODE = re.compile(r"[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?")
MOST_CHARACTERS = 60


def code_of(title: str, wanted: Sequence[str]) -> str | None:
    """The code in a title that names one of the wanted languages, in any script or region.

    `fr`, `fra`, `fr-FR`, `French`, `French (Canada)` and `français` all name French.
    """
    core, qualifier = _parts(title)
    if _LONG_CODE.fullmatch(core) and languages.language_among(core, wanted):
        return languages.in_full(core)
    code = languages.named(core, qualifier) or ""
    lang = languages.language_among(code, wanted)
    if lang and code == languages.bare(code) and not languages.among(code, wanted):
        # `Chinese` says nothing of a script.
        return lang
    return code if lang else None


def wanted_language(title: str, wanted: Sequence[str]) -> str | None:
    """The wanted language that a title names, whatever its script or region."""
    code = code_of(title, wanted)
    return code and (languages.among(code, wanted) or languages.language_among(code, wanted))


def column_languages(titles: Sequence[str], wanted: Sequence[str]) -> list[str | None]:
    """The wanted language that each column holds. For `fr_CA`, a column `fr-CA` ousts one `fr`."""
    codes = [code_of(title, wanted) or "" for title in titles]
    found = [languages.among(code, wanted) for code in codes]
    for lang in wanted:
        columns = [column for column, held in enumerate(found) if held == lang]
        remoteness = {column: languages.remoteness(codes[column], lang) for column in columns}
        for column in columns:
            if remoteness[column] > min(remoteness.values()):
                found[column] = None
    return found


def is_title(cell: str) -> bool:
    """A rare language's name or code is too often a word, and so does not count."""
    core, _ = _parts(cell)
    language = languages.bare(languages.named(core) or "")
    return bool(_ROLE.fullmatch(core) or is_code(core) or len(language) == 2)


def is_code(cell: str) -> bool:
    return bool(_LONG_CODE.fullmatch(cell.strip().lower())) and languages.is_code(cell)


def _parts(title: str) -> tuple[str, str]:
    """What a title names, and what follows that in brackets."""
    found = len(title) <= MOST_CHARACTERS and _TITLE.fullmatch(title.strip().lower())
    return (found[1], found[2] or "") if found else ("", "")
