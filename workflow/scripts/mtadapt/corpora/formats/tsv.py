"""Tab-separated text. Quotes are ordinary characters, unless the corpus says otherwise."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError, unknown

Row = tuple[int, list[str]]

MOST_ROWS_ABOVE_HEADER = 5
_COLUMN_TITLE = re.compile(
    r"""(source|target|src|tgt|trg|original|translation|reference|[a-z]{2}[-_][a-z]{2}
    |english|french|german|spanish|italian|portuguese|dutch|russian|arabic|chinese|japanese
    |anglais|français|allemand|englisch|französisch|deutsch|español|中文|英文)
    ([ _](text|sentence|segment)s?)?([ ]?\(.*\))?""",
    re.VERBOSE,
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read(source: Source) -> Iterator[Segment]:
    rows = _rows(source)
    top = list(islice(rows, MOST_ROWS_ABOVE_HEADER + 1))
    if not top:
        return
    position, header_rows = _layout(source, top)
    needed = max(position.values()) + 1
    width = max(needed, len(top[header_rows - 1][1]) if header_rows else 0)
    for number, cells in chain(top[header_rows:], rows):
        # An extra tab in a file of bare pairs means that some text is in the wrong column.
        surplus = not source.columns and any(map(str.strip, cells[width:]))
        if len(cells) < needed or surplus:
            raise UserError(
                f"{source.paths[0]}, line {number}: {len(cells)} tab-separated column(s) where "
                f"{width} are expected. Separate the columns with tabs, keep tabs out of the "
                "text, and pick among further columns with `columns:`."
            )
        texts = tuple(cells[position[lang]] for lang in source.langs)
        yield Segment(texts, number, cells[position["document"]] if "document" in position else "")


def _rows(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.lines(source.paths[0]), 1):
        if line.strip():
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


def _layout(source: Source, top: list[Row]) -> tuple[dict[str, int], int]:
    """Find each field's position, and how many rows the title and header take."""
    rows = [[cell.strip().lower() for cell in cells] for _, cells in top]
    columns = source.columns or {lang: lang for lang in source.langs}
    names = {column.lower() for column in columns.values() if isinstance(column, str)}
    for count, header in enumerate(rows, 1):
        if names and names <= set(header):
            return {
                field: column - 1 if isinstance(column, int) else header.index(column.lower())
                for field, column in columns.items()
            }, count
    if source.columns and names:
        complaint = unknown("column", min(names - set(rows[0])), rows[0])
        raise UserError(f"{source.paths[0]}, header line: {complaint}")
    if not source.columns and not source.header and not all(rows[0][: len(source.langs)]):
        raise UserError(
            f"{source.paths[0]}, line {top[0][0]}: a column is empty. If the line is a title, "
            "delete it or set `header: true`. If it is data, number the `columns:`."
        )
    if not source.columns and not source.header and _is_header(rows[0][: len(source.langs)]):
        raise UserError(
            f"{source.paths[0]}, line {top[0][0]}: this looks like a header. If so, name the "
            f"`columns:` by it, as in `{{{source.langs[0]}: {rows[0][0]}, …}}`, or set "
            "`header: true`. If it is data, number the `columns:`."
        )
    numbers = source.columns or {lang: number for number, lang in enumerate(source.langs, 1)}
    return {field: int(number) - 1 for field, number in numbers.items()}, int(source.header)


def _is_header(cells: list[str]) -> bool:
    return all(_COLUMN_TITLE.fullmatch(cell) for cell in cells)
