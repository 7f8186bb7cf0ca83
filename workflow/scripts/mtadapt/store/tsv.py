"""Tab-separated files for people and spreadsheets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from mtadapt.store.files import stored_lines, write_lines

# A spreadsheet would run these as a formula, or read on to the next quote.
_ACTIVE_START = ("=", "+", "-", "@", '"')


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_lines(path, tsv_lines(header, rows))


def tsv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    return ("\t".join(map(_cell, row)) for row in chain([header], rows))


def read_tsv(path: Path) -> Iterator[list[str]]:
    """The rows that `write_tsv` was given, as text."""
    return map(_texts, islice(stored_lines(path), 1, None))


def read_header(path: Path) -> list[str]:
    return _texts(next(stored_lines(path), ""))


def _texts(line: str) -> list[str]:
    cells = line.split("\t")
    return [c[1:] if c[:1] == "'" and c[1:].startswith(_ACTIVE_START) else c for c in cells]


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = re.sub(r"[\t\r\n]", " ", value).strip()
    return f"'{text}" if text.startswith(_ACTIVE_START) else text
