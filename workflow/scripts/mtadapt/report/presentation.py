"""A table for people: each score in one cell with its interval, spread and test."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Self

from mtadapt.metrics import SIGNIFICANT
from mtadapt.stages.results import ScoreColumn
from mtadapt.store.files import readable_manifest
from mtadapt.store.tsv import read_header, read_tsv

COLUMNS = "columns.json"
"""Beside a stored table: what each column of scores measures."""
_BESIDE = ("_ci", "_sd", "_p")


@dataclass(frozen=True)
class Cell:
    text: str
    ci: str = ""
    sd: str = ""
    p: str = ""
    change: int = 0
    """1 for a significant gain over the row's baseline, and -1 for such a loss."""
    difference: str = ""
    """From the row's baseline."""

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(r"-?[\d.]+[KM]?", self.text))

    def spelt(self, plus_minus: str = "±", marks: tuple[str, str] = ("▲", "▼")) -> str:
        parts = [self.text, self.ci and plus_minus + self.ci, self.sd and f"(sd {self.sd})"]
        return " ".join(filter(None, [*parts, ("", *marks)[self.change]]))


@dataclass(frozen=True)
class Presented:
    header: list[str]
    rows: list[list[Cell]]
    score_columns: dict[str, ScoreColumn]

    @classmethod
    def read(cls, path: Path) -> Self:
        titles = read_header(path)
        rows = [dict(zip(titles, cells, strict=False)) for cells in read_tsv(path)]
        stated = (readable_manifest(path.resolve().with_name(COLUMNS)) or {}).get("columns", {})
        columns = {title: ScoreColumn(**own) for title, own in stated.items()}
        by_id = {row.get("id"): row for row in rows}
        folded = {title + end for title in titles if f"{title}_ci" in titles for end in _BESIDE}
        header = [title for title in titles if title not in folded]

        def cell(row: dict[str, str], title: str) -> Cell:
            ci, sd, p = (row.get(title + e, "") if title + e in folded else "" for e in _BESIDE)
            if not p or not (baseline := by_id.get(row.get("baseline"))):
                return Cell(row.get(title, ""), ci, sd, p)
            gain = Decimal(row[title]) - Decimal(baseline[title])
            change = ((gain > 0) - (gain < 0)) * (float(p) < SIGNIFICANT)
            is_reversed = title in columns and columns[title].lower_is_better
            return Cell(row[title], ci, sd, p, -change if is_reversed else change, f"{gain:+}")

        return cls(header, [[cell(row, title) for title in header] for row in rows], columns)

    def best(self, title: str) -> str | None:
        """The best score of a column, if its scores differ."""
        scores = {cell.text for cell in self.column(title) if cell.ci}
        if title not in self.score_columns or len(scores) < 2:
            return None
        return (min if self.score_columns[title].lower_is_better else max)(scores, key=float)

    def column(self, title: str) -> list[Cell]:
        return [row[self.header.index(title)] for row in self.rows] if title in self.header else []

    def is_numeric(self, title: str) -> bool:
        return any(cell.is_number for cell in self.column(title))

    def as_text(self) -> list[list[str]]:
        return [self.header, *([cell.spelt() for cell in row] for row in self.rows)]

    def legend(self, plus_minus: str = "±", marks: tuple[str, str] = ("▲", "▼")) -> str:
        cells = [cell for row in self.rows for cell in row]
        is_demo = any(cell.text == "demo" for cell in self.column("data"))
        remarks = {
            f"{plus_minus} is the 95% bootstrap interval.": any(cell.ci for cell in cells),
            "With sd, a score is the mean of several seeds.": any(cell.sd for cell in cells),
            f"{marks[0]} is better and {marks[1]} worse than the row's baseline, with p under "
            f"{SIGNIFICANT}.": any(cell.p for cell in cells),
            "Published figures are the paper's own.": any("published_" in t for t in self.header),
            "The demo data is synthetic.": is_demo,
        }
        return " ".join(remark for remark, applies in remarks.items() if applies)
