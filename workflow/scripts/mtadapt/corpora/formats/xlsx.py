"""Excel workbooks. A line number is a row's."""

import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import partial
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import whole_zip
from mtadapt.errors import UserError, unknown

ERROR = re.compile(r"#(N/A|(NAME|NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC)[!?])")
_ABOUT_THE_WORKBOOK = re.compile(
    r"read.?me|lisez.?moi|about|info(rmation)?|notes|instructions|legend|licen[cs]e|change.?log",
    re.IGNORECASE,
)
HasHeader = Callable[[list[list[str]]], bool]
"""Tells whether one of a sheet's first rows names the wanted columns."""


def read(source: Source) -> Iterator[Segment]:
    numbered = numbered_rows(source, partial(rows.has_header, source))
    for segment in rows.segments(source, numbered, "filled", "Clear the other cells"):
        if any(map(ERROR.fullmatch, segment.texts)):
            source.left_out.add("error_cell", segment.line, segment.texts)
        else:
            yield segment


def numbered_rows(source: Source, has_header: HasHeader) -> Iterator[rows.Row]:
    """Read the sheet that is named, or else the only one that may hold the text."""
    file = source.paths[0]
    try:
        content = whole_zip(file)
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        sheet = _sheet(book, source, has_header)
        as_written = openpyxl.load_workbook(content, read_only=True)[sheet.title]
        both = zip(_values(sheet), _values(as_written), strict=True)
        for number, (values, written) in enumerate(both, 1):
            if any(written) and all(value is None for value in values):
                source.left_out.add("formula_without_value", number, list(map(_text, written)))
            yield number, list(map(_text, values))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UserError(f"{file} is no whole xlsx workbook ({error}). Save it again.") from error


def _sheet(book: Any, source: Source, has_header: HasHeader) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if source.sheet:
        if source.sheet not in sheets:
            raise UserError(f"{source.paths[0]}: {unknown('sheet', source.sheet, sheets)}")
        return sheets[source.sheet]
    tops = {name: _top(sheet) for name, sheet in sheets.items()}
    filled = [name for name, top in tops.items() if top]
    if len(filled) <= 1:
        return sheets[filled[0]] if filled else book.active
    fitting = [name for name in filled if has_header(tops[name])]
    if not fitting:
        fitting = [name for name in filled if _may_hold_the_text(source, name, tops[name])]
    if len(fitting) != 1:
        raise UserError(
            f"{source.paths[0]} has several sheets: {', '.join(filled)}. Save the one with the "
            "text as a workbook by itself.",
            "Or choose it with `sheet:`.",
        )
    for name in filled:
        if name not in fitting:
            source.left_out.add("other_sheet", 1, [name])
    return sheets[fitting[0]]


def _top(sheet: Any) -> list[list[str]]:
    """The first rows that are not blank."""
    filled = (list(map(_text, values)) for values in _values(sheet) if any(values))
    return list(islice(filled, rows.MOST_ROWS_ABOVE_HEADER + 1))


def _may_hold_the_text(source: Source, name: str, top: list[list[str]]) -> bool:
    widest = max(sum(map(bool, cells)) for cells in top)
    return widest >= len(source.langs) and not _ABOUT_THE_WORKBOOK.fullmatch(name.strip())


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows(values_only=True)


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(unescape(str(value)))
