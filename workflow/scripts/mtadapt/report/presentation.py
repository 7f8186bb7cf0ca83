"""A table for people: each score in one cell with its interval, spread and mark."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from mtadapt.metrics import SIGNIFICANT
from mtadapt.stages.results import LEARNS, NOTE, UNPROTECTED, ScoreColumn
from mtadapt.store.files import readable_manifest
from mtadapt.store.tsv import read_header, read_tsv

COLUMNS = "columns.json"
"""Beside a stored table: what each column of scores measures, and how many tests were made."""
_FOLDED = ("ci", "sd", "p", "p_adjusted", "mark", "gain_alike", "gain_alike_ci")
_CHANGES = {"better": 1, "worse": -1}


class Signs(NamedTuple):
    plus_minus: str = "±"
    better: str = "▲"
    worse: str = "▼"


PLAIN = Signs()


class Difference(NamedTuple):
    """A score less its baseline's, with half the width of the paired interval."""

    value: str
    ci: str

    def as_text(self, signs: Signs = PLAIN) -> str:
        signed = f"+{self.value}" if float(self.value) > 0 else self.value
        return f"{signed} {signs.plus_minus}{self.ci}" if self.ci else signed


@dataclass(frozen=True)
class Cell:
    text: str
    ci: str = ""
    sd: str = ""
    p: str = ""
    """It allows for the table's number of comparisons."""
    change: int = 0
    """1 if the table marks the score as better than the row's baseline, and -1 if as worse."""
    gain: Difference | None = None
    gain_alike: Difference | None = None
    """With quotes and apostrophes made alike, if that tells another story."""

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(r"-?[\d.]+[KM]?", self.text))

    def score(self, signs: Signs = PLAIN) -> str:
        parts = [self.text, self.ci and signs.plus_minus + self.ci, self.sd and f"(sd {self.sd})"]
        return " ".join(filter(None, [*parts, ("", signs.better, signs.worse)[self.change]]))

    def as_text(self, signs: Signs = PLAIN) -> str:
        if self.gain_alike:
            return f"{self.score(signs)} (alike: {self.gain_alike.as_text(signs)})"
        return self.score(signs)


@dataclass(frozen=True)
class Presented:
    header: list[str]
    rows: list[list[Cell]]
    score_columns: dict[str, ScoreColumn]
    comparisons: int = 0

    @classmethod
    def read(cls, path: Path) -> Self:
        titles = read_header(path)
        rows = [dict(zip(titles, cells, strict=False)) for cells in read_tsv(path)]
        about = readable_manifest(path.resolve().with_name(COLUMNS)) or {}
        columns = {title: ScoreColumn(**keys) for title, keys in about.get("columns", {}).items()}
        scores = {title for title in titles if f"{title}_ci" in titles}
        hidden = {f"{title}_{statistic}" for title in scores for statistic in _FOLDED}
        hidden |= {f"{title}_gain" for title, column in columns.items() if not column.shows_gain}
        header = [title for title in titles if title not in hidden]
        cells = [
            [_score(row, t) if t in scores else Cell(row.get(t, "")) for t in header]
            for row in rows
        ]
        return cls(header, cells, columns, about.get("comparisons", 0))

    def is_best(self, title: str, row: int) -> bool:
        """Tell whether a row has the best score among those of its direction, which differ."""
        column, cells = self.score_columns.get(title), self.column(title)
        if not column or not column.directions[row] or not cells[row].ci:
            return False
        rivals = zip(cells, column.directions, strict=True)
        scores = {float(c.text) for c, way in rivals if c.ci and way == column.directions[row]}
        best = min(scores) if column.lower_is_better else max(scores)
        return len(scores) > 1 and float(cells[row].text) == best

    def directions(self) -> list[str]:
        """Give the directions in which each row is scored, or nothing if the table has only one."""
        columns = [column.directions for column in self.score_columns.values()]
        if len({way for ways in columns for way in ways if way}) < 2:
            return []
        return [", ".join(sorted(set(ways) - {""})) for ways in zip(*columns, strict=True)]

    def test_sets(self) -> list[str]:
        columns = self.score_columns.values()
        return list(dict.fromkeys(corpus for column in columns for corpus in column.corpora))

    def score_of_gain(self, title: str) -> str | None:
        """Name the column of scores whose gains this column holds, if it holds gains."""
        score = title.removesuffix("_gain")
        return score if score != title and score in self.score_columns else None

    def column(self, title: str) -> list[Cell]:
        return [row[self.header.index(title)] for row in self.rows] if title in self.header else []

    def is_numeric(self, title: str) -> bool:
        return any(cell.is_number for cell in self.column(title))

    def as_text(self) -> list[list[str]]:
        return [self.header, *([cell.as_text() for cell in row] for row in self.rows)]

    def legend(self, signs: Signs = PLAIN) -> str:
        cells = [cell for row in self.rows for cell in row]
        columns = self.score_columns.values()
        many = f", allowing for the table's {self.comparisons} comparisons"
        chosen_on = " or ".join(dict.fromkeys(c.test for c in columns if c.chose_winner))
        remarks = {
            f"{signs.plus_minus} is the 95% bootstrap interval.": any(cell.ci for cell in cells),
            "With sd, a score is the mean of several seeds.": any(cell.sd for cell in cells),
            f"{signs.better} is better and {signs.worse} worse than the row's baseline, by a "
            f"two-sided paired test with p under {SIGNIFICANT}"
            f"{many if self.comparisons > 1 else ''}.": any(cell.p for cell in cells),
            "A gain is a score less its baseline's, so for TER and other errors a negative one is "
            "better.": any(
                cell.gain and (column.shows_gain or cell.gain_alike)
                for title, column in self.score_columns.items()
                if column.lower_is_better
                for cell in self.column(title)
            ),
            "The figure after 'alike' is the gain with quotes and apostrophes made alike.": any(
                cell.gain_alike for cell in cells
            ),
            f"A sweep's systems are not tested on {chosen_on}, which chose its winner.": chosen_on,
            "A row that is not protected against a set may have been trained on its lines.": any(
                UNPROTECTED in cell.text for cell in self.column(NOTE)
            ),
            "A row that learns the references sees each only after translating its line.": any(
                LEARNS in cell.text for cell in self.column(NOTE)
            ),
            "Published figures are the paper's own.": any("published_" in t for t in self.header),
            "The demo data is synthetic.": any(cell.text == "demo" for cell in self.column("data")),
        }
        return " ".join(remark for remark, applies in remarks.items() if applies)


def _score(row: dict[str, str], title: str) -> Cell:
    def beside(statistic: str) -> str:
        return row.get(f"{title}_{statistic}", "")

    def difference(name: str) -> Difference | None:
        return Difference(beside(name), beside(f"{name}_ci")) if beside(name) else None

    return Cell(
        text=row.get(title, ""),
        ci=beside("ci"),
        sd=beside("sd"),
        p=beside("p_adjusted"),
        change=_CHANGES.get(beside("mark"), 0),
        gain=difference("gain"),
        gain_alike=difference("gain_alike"),
    )
