"""Sharing the command's glossaries and memories out among several directions."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

from mtadapt.errors import UserError
from mtadapt.languages import bare
from mtadapt.server.stamps import Stamps, stamps_of
from mtadapt.translator.bilingual_files import expanded, paths_of, read_entries, read_terms

Langs = tuple[str, str]
Aid = Literal["glossary", "memory"]


def files_for(
    langs: Langs, directions: Sequence[Langs], names: Sequence[Path], aid: Aid
) -> list[Path]:
    """The files among these names and patterns that hold this direction's two languages."""
    files = [path for name in names for path in _shared_out(name, directions, aid)[langs]]
    # A file that is named twice takes its later place.
    return list(dict.fromkeys(reversed(files)))[::-1]


def _shared_out(name: Path, directions: Sequence[Langs], aid: Aid) -> dict[Langs, list[Path]]:
    contents: dict[Path, dict[Langs, int | UserError | None]] = {}
    for langs in directions:
        try:
            paths = expanded(name, langs, aid)
        except UserError:
            # With `{lang}` in it, the pattern may fit files of another direction.
            continue
        for path in paths:
            stamps = stamps_of(paths_of(path, langs))
            contents.setdefault(path, {})[langs] = _content(path, langs, aid, stamps)
    if not contents:
        raise UserError(f"There is no {aid} that fits {name}.")
    shares: dict[Langs, list[Path]] = {langs: [] for langs in directions}
    for path, by_direction in contents.items():
        for langs in _readers(path, by_direction, aid):
            shares[langs].append(path)
    return shares


def _readers(path: Path, contents: dict[Langs, int | UserError | None], aid: Aid) -> list[Langs]:
    readers = [langs for langs, content in contents.items() if isinstance(content, int)]
    errors = [content for content in contents.values() if isinstance(content, UserError)]
    if errors and not readers:
        raise errors[0]
    for langs in readers:
        for other in readers:
            if contents[langs] == contents[other] and [*map(bare, langs)] != [*map(bare, other)]:
                raise UserError(
                    f"The {aid} {path} does not say whether it is for {'-'.join(langs)} or for "
                    f"{'-'.join(other)}. Give its columns their languages as titles, or use TMX."
                )
    return readers


@lru_cache(maxsize=4096)
def _content(path: Path, langs: Langs, aid: Aid, _: Stamps) -> int | UserError | None:
    """A hash of the pairs that the file holds for this direction, or None if it holds none."""
    try:
        is_glossary = aid == "glossary"
        entries = read_terms(path, langs).entries if is_glossary else read_entries(path, langs, aid)
    except UserError as error:
        return error
    return hash(tuple(entries)) if entries else None
