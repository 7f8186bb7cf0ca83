"""What tables of any kind share: a title, a header, chosen columns and a filter on rows."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from mtadapt.corpora.corpus import LABEL, Segment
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


def segments(source: Source, numbered: Iterator[Row], kind: str, advice: str) -> Iterator[Segment]:
    """`kind` and `advice` word the complaint about a row of the wrong width."""
    rows = (row for row in numbered if any(map(str.strip, row[1])))
    top = list(islice(rows, MOST_ROWS_ABOVE_HEADER + 1))
    if not top:
        return
    position, header_rows = _layout(source, top)
    needed = max(position.values()) + 1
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
                    f"{width} are expected. {advice}, pick among further columns with `columns:`, "
                    "or set `skip_bad_rows: true`."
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


def _layout(source: Source, top: list[Row]) -> tuple[dict[str, int], int]:
    """Find each field's position, and how many rows the title and header take."""
    rows = [[cell.strip().lower() for cell in cells] for _, cells in top]
    columns, names = wanted_columns(source), header_names(source)
    for count, header in enumerate(rows, 1):
        if names and names <= set(header):
            if twice := [name for name in names if header.count(name) > 1]:
                raise UserError(
                    f"{source.paths[0]}, line {top[count - 1][0]}: two columns are named "
                    f"'{twice[0]}'. Number the `columns:`, and set `header: true`."
                )
            return {
                field: column - 1 if isinstance(column, int) else header.index(column.lower())
                for field, column in columns.items()
            }, count
    if not source.columns:
        _require_data(source, top[0][0], rows[0][: len(source.langs)])
        columns |= {lang: number for number, lang in enumerate(source.langs, 1)}
    if names := {column.lower() for column in columns.values() if isinstance(column, str)}:
        nearest = max(rows, key=lambda row: len(names & set(row)))
        complaint = unknown("column", min(names - set(nearest) or names), nearest)
        raise UserError(f"{source.paths[0]}, header line: {complaint}")
    return {field: int(number) - 1 for field, number in columns.items()}, int(source.header)


def _require_data(source: Source, line: int, cells: list[str]) -> None:
    """Refuse to guess whether a first row that looks like a title or header is one."""
    if source.header:
        return
    if not all(cells):
        raise UserError(
            f"{source.paths[0]}, line {line}: a column is empty. If the line is a title, "
            "delete it or set `header: true`. If it is data, number the `columns:`."
        )
    if all(_COLUMN_TITLE.fullmatch(cell) for cell in cells):
        raise UserError(
            f"{source.paths[0]}, line {line}: this looks like a header. If so, name the "
            f"`columns:` by it, as in `{{{source.langs[0]}: {cells[0]}, …}}`, or set "
            "`header: true`. If it is data, number the `columns:`."
        )
