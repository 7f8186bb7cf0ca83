"""Reading the memories and glossaries that ModernMT's clients upload."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.reviewed_files import read_reviewed
from mtadapt.corrections.screening import Refusals
from mtadapt.errors import UserError
from mtadapt.languages import among
from mtadapt.server.service import Direction

Table = list[list[str]]
"""Of terms, under a row that names their languages."""


def read_tmx(
    content: bytes, directions: Sequence[Direction]
) -> list[tuple[Direction, list[SavedPair], Refusals]]:
    """It is read for each direction whose languages it has."""
    found, problem = [], ""
    with TemporaryDirectory() as folder:
        file = Path(folder, "upload.tmx")
        file.write_bytes(content)
        for direction in directions:
            refusals = Refusals()
            try:
                pairs = read_reviewed(file, direction.langs, refusals)
                found.append((direction, pairs, refusals))
            except UserError as error:
                problem = str(error).replace(str(file), file.name)
    if problem and not any(pairs for _, pairs, _ in found):
        raise UserError(problem)
    return found


def read_table(content: bytes) -> Table:
    try:
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        rows = [row for row in csv.reader(lines, strict=True) if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error):
        raise UserError("The glossary is no CSV file in UTF-8.") from None
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(f"Row {number} of the glossary has other columns than the first.")
    return rows or [[]]


def terms_of(
    table: Table, kind: str, directions: Sequence[Direction]
) -> dict[Direction, list[tuple[str, str]]]:
    """Give each direction its terms. Those of the `kind` "equivalent" hold both ways."""
    (codes, *rows), terms = table, {}
    if kind not in ("unidirectional", "equivalent"):
        raise UserError("Invalid request: type is unidirectional or equivalent.")
    for direction in directions:
        source, target = (_column(codes, lang) for lang in direction.langs)
        if source is not None and target is not None and (kind == "equivalent" or source == 0):
            terms[direction] = [(row[source], row[target]) for row in rows]
    if not terms:
        offer = ", ".join(map(str, directions))
        raise UserError(
            f"The terms are in other languages. This translates {offer}. A file's first row "
            "names its languages, the source first, with commas between them."
        )
    return terms


def _column(codes: Sequence[str], lang: str) -> int | None:
    code = among(lang, codes)
    return codes.index(code) if code else None
