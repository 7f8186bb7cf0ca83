"""What tables of any kind share: a title, a header, chosen columns and a filter on rows."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice

from mtadapt.corpora.corpus import LABEL, Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.formats.titles import (
    code_of,
    column_languages,
    is_code,
    is_title,
    wanted_language,
)
from mtadapt.errors import UserError, unknown

Row = tuple[int, list[str]]

MOST_ROWS_ABOVE_HEADER = 5


def segments(source: Source, numbered: Iterator[Row], kind: str, advice: str) -> Iterator[Segment]:
    """`kind` and `advice` word the complaint about a row of the wrong width."""
    rows = (row for row in numbered if any(map(str.strip, row[1])))
    top = list(islice(rows, MOST_ROWS_ABOVE_HEADER + 1))
    if not top:
        return
    position, header_rows = _layout(source, top)
    needed = max(position.values()) + 1
    widest = max(len(cells) for _, cells in top)
    if source.columns and needed > widest and source.format != "xlsx":
        raise UserError(
            f"{source.paths[0]}, line {top[0][0]}: there is no column {needed}, but only "
            f"{widest} {kind} one(s).",
            "Correct `columns:` or `where:`, or the format.",
        )
    width = max(
        needed, len(top[max(header_rows - 1, 0)][1]) if header_rows or source.columns else 0
    )
    # A stray separator puts text in the wrong column. Numbered columns of a TSV may be ragged.
    may_be_wider = source.format == "xlsx" or (source.format == "tsv" and not header_rows)
    is_strict = not (source.columns and may_be_wider)
    for number, cells in chain(top[header_rows:], rows):
        if source.format == "xlsx":
            cells.extend([""] * (needed - len(cells)))
        if len(cells) < needed or (is_strict and any(map(str.strip, cells[width:]))):
            if not source.skip_bad_rows:
                raise UserError(
                    f"{source.paths[0]}, line {number}: {len(cells)} {kind} column(s) where "
                    f"{width} are expected.",
                    f"{advice}, pick among further columns with `columns:`, "
                    "or set `skip_bad_rows: true`.",
                )
            source.left_out.add("bad_row", number, cells)
            continue
        fields = {field: cells[column] for field, column in position.items()}
        yield from filtered(source, number, fields)


def filtered(source: Source, line: int, fields: Mapping[str, str]) -> Iterator[Segment]:
    """`fields` are by the keys that `wanted_columns` gives."""
    texts = tuple(fields[lang] for lang in source.langs)
    if any(fields[f"where {key}"].strip() not in values for key, values in source.where.items()):
        source.left_out.add("not_chosen_by_where", line, texts)
    else:
        section = LABEL + fields["section"] if "section" in fields else source.section
        yield Segment(texts, line, fields.get("document", ""), section)


def wanted_columns(source: Source) -> dict[str, str | int]:
    filters = {f"where {key}": int(key) if key.isdecimal() else key for key in source.where}
    return {**(source.columns or {lang: lang for lang in source.langs}), **filters}


def header_names(source: Source) -> set[str]:
    return {c.lower() for c in wanted_columns(source).values() if isinstance(c, str)}


def titles(source: Source, cells: list[str]) -> list[str]:
    """Unless `columns` says otherwise, `en-US` and `English` name the column of `en`."""
    lowered = [cell.strip().lower() for cell in cells]
    if source.columns:
        return lowered
    langs = column_languages(lowered, source.langs)
    return [lang.lower() if lang else cell for lang, cell in zip(langs, lowered, strict=True)]


def has_header(source: Source, top: list[list[str]]) -> bool:
    """Whether one of these rows names all the wanted columns."""
    names = header_names(source)
    return bool(names) and any(names <= set(titles(source, cells)) for cells in top)


def _holds_codes(header: list[str], names: set[str], others: list[Row]) -> bool:
    """Some tables give each row's languages in columns of their own, which are then no header."""
    columns = [header.index(name) for name in names]
    cells = [cells[n] if n < len(cells) else "" for _, cells in others for n in columns]
    return len(header) > len(names) and bool(cells) and all(map(is_code, cells))


def _layout(source: Source, top: list[Row]) -> tuple[dict[str, int], int]:
    """Find each field's position, and how many rows the title and header take."""
    rows = [titles(source, cells) for _, cells in top]
    columns, names = wanted_columns(source), header_names(source)
    for count, header in enumerate(rows, 1):
        others = top[count:] or top[: count - 1]
        if names and names <= set(header) and not _holds_codes(header, names, others):
            if twice := [name for name in names if header.count(name) > 1]:
                raise UserError(
                    f"{source.paths[0]}, line {top[count - 1][0]}: two columns are named "
                    f"'{twice[0]}'.",
                    "Number the `columns:`, and set `header: true`.",
                )
            return {
                field: column - 1 if isinstance(column, int) else header.index(column.lower())
                for field, column in columns.items()
            }, count
    if not source.columns:
        _require_varieties(source, top[0][1])
        if len(top) > source.header:
            line, cells = top[source.header]
            _require_data(source, line, [cell.strip() for cell in cells[: len(source.langs)]])
        columns |= {lang: number for number, lang in enumerate(source.langs, 1)}
    if names := {column.lower() for column in columns.values() if isinstance(column, str)}:
        nearest = max(rows, key=lambda row: (len(names & set(row)), sum(map(bool, row))))
        complaint = unknown("column", min(names - set(nearest) or names), nearest)
        raise UserError(f"{source.paths[0]}, header line: {complaint}")
    position = {field: int(number) - 1 for field, number in columns.items()}
    first = [rows[0][position[lang]] for lang in source.langs if position[lang] < len(rows[0])]
    named = [wanted_language(cell, source.langs) for cell in first]
    is_header = len(first) > 1 and named == source.langs
    return position, int(source.header or is_header)


def _require_varieties(source: Source, cells: list[str]) -> None:
    """Refuse a header that names each language, but one in another script or region."""
    if {wanted_language(cell, source.langs) for cell in cells} >= set(source.langs):
        source.require_languages({source.language(code_of(cell, source.langs)) for cell in cells})


def _require_data(source: Source, line: int, cells: list[str]) -> None:
    """Refuse to guess whether a first row that looks like a title or header is one."""
    if not all(cells) and not source.header:
        raise UserError(
            f"{source.paths[0]}, line {line}: a column is empty.",
            "If the line is a title, delete it, or name the `columns:` by the header under it. "
            "If it is data, number them.",
        )
    named = zip((wanted_language(cell, source.langs) for cell in cells), source.langs, strict=False)
    if all(map(is_title, cells)) or any(found not in (None, lang) for found, lang in named):
        raise UserError(
            f"{source.paths[0]}, line {line}: this looks like a header.",
            f"If so, say which of {', '.join(cells)} is which language, as in "
            f"`columns: {{{source.langs[0]}: TITLE, …}}`. If it is data, number the `columns:`.",
        )
