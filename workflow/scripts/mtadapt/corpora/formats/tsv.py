"""Tab-separated text. Quotes are ordinary characters."""

from collections.abc import Iterator
from itertools import chain

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError, unknown


def read(source: Source) -> Iterator[Segment]:
    path = source.paths[0]
    rows: Iterator[tuple[int, list[str]]] = (
        (number, line.split("\t"))
        for number, line in enumerate(source.lines(path), 1)
        if line.strip()
    )
    first = next(rows, None)
    if first is None:
        return
    header = [cell.strip().lower() for cell in first[1]]
    columns = _wanted_columns(source, header)
    if not source.header and not any(isinstance(column, str) for column in columns.values()):
        rows = chain([first], rows)
    position = {field: _position(column, header, source) for field, column in columns.items()}
    needed = max(position.values()) + 1
    for number, cells in rows:
        # An extra tab in a file of bare pairs means that some text is in the wrong column.
        surplus = not source.columns and any(map(str.strip, cells[max(needed, len(header)) :]))
        if len(cells) < needed or surplus:
            raise UserError(
                f"{path}, line {number}: {len(cells)} tab-separated column(s) where {needed} "
                "are expected. Separate the columns with tabs, and keep tabs out of the text."
            )
        texts = tuple(cells[position[lang]] for lang in source.langs)
        yield Segment(texts, number, cells[position["document"]] if "document" in position else "")


def _wanted_columns(source: Source, first_row: list[str]) -> dict[str, str | int]:
    if source.columns:
        return source.columns
    if set(source.langs) <= set(first_row):
        return {lang: lang for lang in source.langs}
    if any(first_row[len(source.langs) :]):
        example = ", ".join(f"{lang}: {n}" for n, lang in enumerate(source.langs, 2))
        raise UserError(
            f"{source.paths[0]} has {len(first_row)} columns. Say which hold the text, "
            f"as in `columns: {{{example}}}`."
        )
    return {lang: number for number, lang in enumerate(source.langs, 1)}


def _position(column: str | int, header: list[str], source: Source) -> int:
    if isinstance(column, int):
        return column - 1
    if column.lower() not in header:
        raise UserError(f"{source.paths[0]}, header line: {unknown('column', column, header)}")
    return header.index(column.lower())
