"""Tab-separated text. Quotes are ordinary characters, unless the corpus says otherwise."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError
from mtadapt.formats import limits

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*')


def read(source: Source) -> Iterator[Segment]:
    advice = "Separate the columns with tabs and keep tabs out of the text (or set `quoted: true`)"
    return rows.segments(source, numbered_rows(source), "tab-separated", advice)


def numbered_rows(source: Source) -> Iterator[rows.Row]:
    lines = enumerate(source.lines(source.paths[0]), 1)
    unclosed, width = False, 0
    for number, line in lines:
        cells = line.split("\t")
        # Skipping the rows of a broken cell would leave a false pair between them.
        if unclosed and len(cells) != width and source.quoted is None and source.skip_bad_rows:
            raise _looks_quoted(source, number - 1)
        unclosed, width = '"' in line and any(map(_UNCLOSED.fullmatch, cells)), len(cells)
        if unclosed and source.quoted:
            yield number, _row_of_several_lines(chain([(number, line)], lines), number, source)
        else:
            yield number, [_unquote(cell, number, source) for cell in cells]


def _row_of_several_lines(
    lines: Iterator[tuple[int, str]], start: int, source: Source
) -> list[str]:
    csv.field_size_limit(limits.MOST_CHARACTERS)
    texts = (line.replace("\r", " ") + "\n" for _, line in lines)
    try:
        return next(csv.reader(texts, delimiter="\t", strict=True))
    except csv.Error as error:
        raise UserError(
            f"{source.paths[0]}, line {start}: a quote opens a cell and does not close it "
            f"({error}). Repair it.",
            "Or set `quoted: false` if the quotes are text.",
        ) from error


def _unquote(cell: str, line: int, source: Source) -> str:
    if source.quoted is False or not (match := _QUOTED.fullmatch(cell)):
        return cell
    if source.quoted:
        return match[1].replace('""', '"')
    if '""' in match[1] or match[1].lower() in source.langs:
        raise _looks_quoted(source, line)
    return cell


def _looks_quoted(source: Source, line: int) -> UserError:
    return UserError(
        f"{source.paths[0]}, line {line}: a cell is quoted as spreadsheets do it.",
        "Set `quoted: true` to undo such quoting, or `quoted: false` if the quotes are text.",
    )
