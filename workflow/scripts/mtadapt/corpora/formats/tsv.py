"""Tab-separated text. Quotes are ordinary characters, unless the corpus says otherwise."""

import re
from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read(source: Source) -> Iterator[Segment]:
    advice = "Separate the columns with tabs and keep tabs out of the text"
    return rows.segments(source, _rows(source), "tab-separated", advice)


def _rows(source: Source) -> Iterator[rows.Row]:
    for number, line in enumerate(source.lines(source.paths[0]), 1):
        yield number, [_unquote(cell, number, source) for cell in line.split("\t")]


def _unquote(cell: str, line: int, source: Source) -> str:
    if source.quoted is False or not (match := _QUOTED.fullmatch(cell)):
        return cell
    if source.quoted:
        return match[1].replace('""', '"')
    if '""' in match[1] or match[1].lower() in source.langs:
        raise UserError(
            f"{source.paths[0]}, line {line}: a cell is quoted as spreadsheets do it. Set "
            "`quoted: true` to undo such quoting, or `quoted: false` if the quotes are text."
        )
    return cell
