"""Comma-separated text, or the semicolons that many spreadsheets write instead."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError
from mtadapt.formats import limits

DELIMITERS = ",;\t"
ROWS_TRIED = 50


def read(source: Source) -> Iterator[Segment]:
    csv.field_size_limit(limits.MOST_CHARACTERS)
    delimiter = source.delimiter or _delimiter(source)
    advice = "Quote cells that hold it, set `delimiter:`"
    return rows.segments(
        source, numbered_rows(source, delimiter), f"{delimiter!r}-separated", advice
    )


def numbered_rows(source: Source, delimiter: str) -> Iterator[rows.Row]:
    lines = (line.replace("\r", " ") + "\n" for line in source.lines(source.paths[0]))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=source.quote or '"',
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{source.paths[0]}, line {start}: not valid CSV ({error}). Check its quotes.",
            "Or set `delimiter:` and `quote:`.",
        ) from error


def _delimiter(source: Source) -> str:
    """The one that gives the header, or else the only one that gives every row the same width."""
    fitting = []
    for delimiter in DELIMITERS:
        top: list[list[str]] = []
        with suppress(UserError):
            top += (cells for _, cells in islice(numbered_rows(source, delimiter), ROWS_TRIED))
        if rows.has_header(source, top):
            return delimiter
        if len(set(map(len, top))) == 1 and len(top[0]) > 1:
            fitting.append(delimiter)
    return only_delimiter(source, fitting)


def only_delimiter(source: Source, fitting: list[str]) -> str:
    """Refuse to choose between two delimiters that both fit."""
    if len(fitting) > 1:
        raise UserError(
            f"{source.paths[0]}: both {fitting[0]!r} and {fitting[1]!r} could separate its "
            "columns.",
            "Set `delimiter:`.",
        )
    return fitting[0] if fitting else DELIMITERS[0]
