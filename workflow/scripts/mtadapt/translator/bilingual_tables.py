"""Glossaries and memories that are tables, as spreadsheets and translators' tools save them.

A corpus has a config to say which column is which. These files have none, so more is told from the
file itself.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from mtadapt.corpora.formats import csv, titles, tsv
from mtadapt.corpora.formats.rows import MOST_ROWS_ABOVE_HEADER, Row
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import open_bytes
from mtadapt.errors import UserError
from mtadapt.languages import among, named

_SIDES = {
    **dict.fromkeys(("source", "src", "original", "quelle"), 0),
    **dict.fromkeys(("target", "tgt", "trg", "translation", "cible", "traduction", "ziel"), 1),
}
_TERM = {"term", "terms", "terme", "begriff", "término", "word", "phrase", "entry"}
_TEXT = {*_TERM, "text", "string", "segment", "sentence"}
_LANGUAGE = {"lang", "language", "locale", "code"}
_WORD_OF_A_TITLE = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])")
_MOST_ROWS_TRIED = 50

Columns = tuple[int, int]


class Entry(NamedTuple):
    source: str
    target: str
    line: int


class Table(NamedTuple):
    entries: list[Entry]
    has_comments: bool
    """Whether it is laid out as OmegaT and Wordfast do it, with no header but with comments."""
    titles: Sequence[str]


class _Title(NamedTuple):
    side: int | None
    """As in `Source term`."""
    language: str
    """What is left to name one, as in `Term (FR)`."""
    is_of_codes: bool
    """As in `Source language`."""


class _Layout(NamedTuple):
    texts: Columns = (0, 1)
    codes: Columns | None = None
    """The columns that give each row's languages."""
    header: Row | None = None


def read_table(source: Source, may_have_comments: bool) -> Table:
    """Read the rows that are in the wanted languages, and count the others as left out."""
    every_row, kind = _rows(source, may_have_comments)
    rows = _below_any_stamp(source, [row for row in every_row if any(map(str.strip, row[1]))])
    uncommented = [row for row in rows if not (may_have_comments and _is_comment(source, row))]
    for line, cells in rows:
        if may_have_comments and _is_comment(source, (line, cells)) and any(cells[1:]):
            source.left_out.add("comment", line, cells)
    layout = _under_a_header(source, uncommented) or _without_a_header(source, uncommented)
    entries, of_other_languages, with_comments = [], [], []
    for line, cells in uncommented:
        if layout.header and line <= layout.header[0]:
            continue
        codes = _codes_of(cells, layout)
        width = len(layout.header[1]) if layout.header else 2
        is_wider = any(map(str.strip, cells[width:])) and bool(layout.header or not codes)
        is_narrower = len(cells) <= max(layout.texts) and source.format != "xlsx"
        if is_narrower or (is_wider and (layout.header or not may_have_comments)):
            raise UserError(
                f"{source.paths[0]}, line {line}: {len(cells)} {kind} column(s) where {width} are "
                "expected."
            )
        if is_wider:
            with_comments.append(line)
        texts = _cells_at(cells, layout.texts)
        if codes and not all(map(among, codes, ([lang] for lang in source.langs))):
            of_other_languages.append(f"line {line}: this row is {'-'.join(codes)}")
            source.left_out.add("other_languages", line, texts)
        elif not all(map(str.strip, texts)):
            source.left_out.add("empty_cell", line, texts)
        else:
            entries.append(Entry(texts[0], texts[1], line))
    if of_other_languages and not entries:
        raise UserError(f"{source.paths[0]}, {of_other_languages[0]}.")
    if not entries and not source.left_out.counts and len(uncommented) == len(rows):
        raise UserError(f"{source.paths[0]} holds no text.")
    # Outside a tab-separated list, they may well be a term's own comma, or another language.
    if source.format != "tsv":
        for line in with_comments:
            source.left_out.add("text_after_the_second_column", line, [])
    header = layout.header[1] if layout.header else ()
    has_comments = bool(with_comments) or len(uncommented) < len(rows)
    return Table(entries, has_comments and not header, header)


def _rows(source: Source, may_have_comments: bool) -> tuple[Iterator[Row], str]:
    """With the word for its columns in a complaint."""
    if source.format == "xlsx":
        return _of_a_workbook(source), "filled"
    # Wordfast and Excel's "Unicode text" are UTF-16, which their first two bytes state.
    with open_bytes(source.paths[0]) as stream:
        is_utf16 = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    decoded = source.of(source.paths, encoding="utf-16" if is_utf16 else None)
    if source.format == "tsv":
        return tsv.numbered_rows(decoded), "tab-separated"
    delimiter = _delimiter(decoded, may_have_comments)
    return csv.numbered_rows(decoded, delimiter), f"{delimiter!r}-separated"


def _of_a_workbook(source: Source) -> Iterator[Row]:
    # openpyxl is slow to load.
    xlsx = import_module("mtadapt.corpora.formats.xlsx")

    def has_header(top: list[list[str]]) -> bool:
        return bool(_under_a_header(source, list(enumerate(top))))

    for line, cells in xlsx.numbered_rows(source, has_header):
        yield line, ["" if xlsx.ERROR.fullmatch(cell) else cell for cell in cells]


def _delimiter(source: Source, may_have_comments: bool) -> str:
    """The one that gives the header, or else the one that parts every row most evenly."""
    widths = {}
    for delimiter in csv.DELIMITERS:
        top: list[Row] = []
        with suppress(UserError):
            top += islice(csv.numbered_rows(source, delimiter), _MOST_ROWS_TRIED)
        top = [row for row in top if not (may_have_comments and _is_comment(source, row))]
        if _under_a_header(source, top):
            return delimiter
        if top and all(len(cells) > 1 for _, cells in top):
            widths[delimiter] = {len(cells) for _, cells in top}
    even = [delimiter for delimiter in widths if len(widths[delimiter]) == 1]
    return csv.only_delimiter(source, even or list(widths))


def _is_comment(source: Source, row: Row) -> bool:
    """A lone `#` is rather the title of a column of numbers."""
    first, *others = row[1]
    if not first.startswith("#"):
        return False
    return not any(others) or first.startswith("# ") or (source.format == "tsv" and first != "#")


def _below_any_stamp(source: Source, rows: list[Row]) -> list[Row]:
    """Wordfast opens a file with a line in which every field starts with `%`."""
    fields = [cell for cell in rows[0][1] if cell.strip()] if rows else []
    if not fields or not all(field.startswith("%") for field in fields):
        return rows
    if any(field.startswith("%Wordfast TM") for field in fields):
        raise UserError(f"{source.paths[0]} is a Wordfast memory. Export it as TMX.")
    # Two messages may also start with a placeholder.
    is_stamp = len(fields) > 2 or "wordfast" in "".join(fields).lower()
    return rows[1:] if is_stamp else rows


def _title(cell: str) -> _Title:
    if len(cell) > titles.MOST_CHARACTERS:
        return _Title(None, "", False)
    words = [word.lower() for word in _WORD_OF_A_TITLE.findall(cell)]
    known = {*_SIDES, *_TEXT, *_LANGUAGE}
    rest = _WORD_OF_A_TITLE.sub(lambda word: "" if word[0].lower() in known else word[0], cell)
    rest = re.sub(r"^[(\[](.*)[)\]]$", r"\1", rest.strip(" \t%_-:."))
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    if side is None and not rest and _TERM.intersection(words):
        side = 0
    return _Title(side, rest, not rest and bool(_LANGUAGE.intersection(words)))


def _under_a_header(source: Source, rows: Sequence[Row]) -> _Layout | None:
    top = rows[: MOST_ROWS_ABOVE_HEADER + 1]
    for header in top:
        found = list(map(_title, header[1]))
        langs = titles.column_languages([title.language for title in found], source.langs)
        texts, codes = [], []
        for side, lang in enumerate(source.langs):
            by_role = [n for n, title in enumerate(found) if title == _Title(side, "", False)]
            by_name = [n for n, held in enumerate(langs) if held == lang]
            texts.append(by_name or by_role)
            codes += [n for n, title in enumerate(found) if title == _Title(side, "", True)][:1]
        if not all(texts) or _holds_codes(top, header, (texts[0][0], texts[1][0])):
            continue
        if twice := [columns for columns in texts if len(columns) > 1]:
            first, second = (header[1][column] for column in twice[0][:2])
            raise UserError(
                f"{source.paths[0]}, line {header[0]}: the columns '{first}' and '{second}' are "
                "for one language. Rename one."
            )
        of_codes = (codes[0], codes[1]) if len(codes) == 2 else None
        return _Layout((texts[0][0], texts[1][0]), of_codes, header)
    return None


def _holds_codes(top: Sequence[Row], candidate: Row, columns: Columns) -> bool:
    """DeepL gives each row's languages in columns of their own, which are then no header."""
    others = [cell for row in top if row != candidate for cell in _cells_at(row[1], columns)]
    are_codes = [titles.is_code(cell) for cell in others if cell.strip()]
    if not are_codes:
        return min(columns) > 1 and all(map(titles.is_code, _cells_at(candidate[1], columns)))
    return len(candidate[1]) > 3 and 2 * sum(are_codes) >= len(are_codes)


def _without_a_header(source: Source, rows: Sequence[Row]) -> _Layout:
    """The source is first. What may be a header, or a column of ids, is not taken for text."""
    if not rows:
        return _Layout()
    line, cells = rows[0]
    first = [_title(cell) for cell in cells if cell.strip()]
    names = [title.language for title in first]
    if {titles.wanted_language(name, source.langs) for name in names} >= set(source.langs):
        codes = (titles.code_of(name, source.langs) for name in names)
        source.require_languages(set(map(source.language, codes)))
    are_titles = [not title.language or titles.is_title(title.language) for title in first]
    is_of_a_translator = len(cells) > 3 and _codes_of(cells, _Layout())
    has_letters = all(any(map(str.isalpha, cell)) for cell in cells[:2])
    # `source` and `French` may be terms too, but are then not translated by their opposites.
    are_distinct = len({(t.side, named(t.language) or t.language.lower()) for t in first}) > 1
    if sum(are_titles) > 1 and has_letters and are_distinct and not is_of_a_translator:
        raise UserError(f"{source.paths[0]}, line {line}: this looks like a header.")
    if len(cells) > 2 and all(row[0].strip().isdecimal() for _, row in rows):
        raise UserError(f"{source.paths[0]}, line {line}: the first column holds only numbers.")
    return _Layout()


def _codes_of(cells: list[str], layout: _Layout) -> list[str] | None:
    """A row's own languages, which without a header follow its two texts."""
    if layout.header and not layout.codes:
        return None
    codes = [cell.strip() for cell in _cells_at(cells, layout.codes or (2, 3))]
    return codes if all(codes if layout.header else map(titles.is_code, codes)) else None


def _cells_at(cells: list[str], columns: Columns) -> list[str]:
    return [cells[column] if column < len(cells) else "" for column in columns]
