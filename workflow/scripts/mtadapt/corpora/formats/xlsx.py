"""Excel workbooks. A line number is a row's."""

import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import whole_zip
from mtadapt.errors import UserError, unknown

_ERROR = re.compile(r"#(N/A|(NAME|NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC)[!?])")


def read(source: Source) -> Iterator[Segment]:
    for segment in rows.segments(source, _rows(source), "filled", "Clear the other cells"):
        if any(map(_ERROR.fullmatch, segment.texts)):
            source.left_out.add("error_cell", segment.line, segment.texts)
        else:
            yield segment


def _rows(source: Source) -> Iterator[rows.Row]:
    file = source.paths[0]
    try:
        content = whole_zip(file)
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        sheet = _sheet(book, source)
        as_written = openpyxl.load_workbook(content, read_only=True)[sheet.title]
        both = zip(_values(sheet), _values(as_written), strict=True)
        for number, (values, written) in enumerate(both, 1):
            if any(written) and all(value is None for value in values):
                source.left_out.add("formula_without_value", number, list(map(_text, written)))
            yield number, list(map(_text, values))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UserError(f"{file} is no whole xlsx workbook ({error}). Save it again.") from error


def _sheet(book: Any, source: Source) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if source.sheet:
        if source.sheet not in sheets:
            raise UserError(f"{source.paths[0]}: {unknown('sheet', source.sheet, sheets)}")
        return sheets[source.sheet]
    filled = [name for name, sheet in sheets.items() if any(map(any, _values(sheet)))]
    if len(filled) > 1:
        raise UserError(
            f"{source.paths[0]} has several sheets: {', '.join(filled)}. Choose one with `sheet:`."
        )
    return sheets[filled[0]] if filled else book.active


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows(values_only=True)


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(unescape(str(value)))
