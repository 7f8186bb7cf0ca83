"""A table before its figures are known: its cells, and the scores and counts that they name."""

from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from mtadapt.config.schema.tables import Column, Table
from mtadapt.errors import UserError, require_known
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.stages.results import (
    NOTE,
    Alike,
    Cell,
    Control,
    CountCell,
    LineScoresSpec,
    ScoreCell,
    ScoreColumn,
    Tested,
)
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Spec

Cells = dict[str, Cell]
PRECISION, WINNER = "translated_in", "winner"
# The columns that may follow a score's own.
_STATISTICS = ("ci", "sd", *get_args(Tested), *get_args(Alike))


class TableScore(NamedTuple):
    evaluation: Evaluation
    line_scores: Artefact[LineScoresSpec] | None = None
    """For a metric that is not among every translation's scores."""


@dataclass
class TableLayout:
    table: Table
    where: str
    columns: dict[str, Column]
    glossary: File | None
    header: list[str] = field(default_factory=list)
    rows: list[Cells] = field(default_factory=list)
    """A cell names its scores or counts by their places in the lists below."""
    scores: list[TableScore] = field(default_factory=list)
    score_columns: dict[str, ScoreColumn] = field(default_factory=dict)
    counts: list[Artefact[Spec]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    chose_winner: set[str] = field(default_factory=set)
    """The columns in which a row goes untested, as a sweep's winner was chosen on their lines."""
    notes: list[str] = field(default_factory=list)

    @property
    def evaluations(self) -> list[Evaluation]:
        return list(dict.fromkeys(score.evaluation for score in self.scores))

    def evaluation_of(self, cell: ScoreCell) -> Evaluation:
        """That of the cell's first seed."""
        return self.scores[cell.scores[0]].evaluation

    def index_of(self, score: TableScore) -> int:
        if score not in self.scores:
            self.scores.append(score)
        return self.scores.index(score)

    def count_cell(self, counts: list[Artefact[Spec]], field: str) -> CountCell | None:
        return CountCell(facts=self.indexes_of(counts), field=field) if counts else None

    def indexes_of(self, counts: list[Artefact[Spec]]) -> list[int]:
        self.counts = list(dict.fromkeys([*self.counts, *counts]))
        return list(map(self.counts.index, counts))

    def make_header(self, last: list[str]) -> None:
        """List the titles of the cells that are filled, and end with `last`."""
        rows, columns, where = self.table.rows, self.columns, self.where
        for title in (title for row in rows for title in row.published):
            require_known("column", title, columns, f"{where}, under `published`")
        labels = dict.fromkeys(label for row in rows for label in row.labels)
        filled = {title for row in self.rows for title in row}
        header = ["id", *labels, *filled.difference(columns, labels) & {WINNER}]
        for title in columns:
            beside = [f"published_{title}", *(f"{title}_{statistic}" for statistic in _STATISTICS)]
            header += [title, *filter(filled.__contains__, beside)]
        added = filled.difference(columns, labels)
        is_compared = any(title.endswith("_mark") for title in added)
        if is_compared:
            header.append("baseline")
        if PRECISION in added:
            header.append(PRECISION)
        # A comparison may turn out to need a note. A label of that name takes the notes in.
        has_notes = any(isinstance(row.get(NOTE), str) for row in self.rows)
        if (is_compared or has_notes) and NOTE not in labels:
            header.append(NOTE)
        header += last
        repeated = [title for title in header if header.count(title) > 1]
        if repeated:
            raise UserError(f"{where}: two columns would be named '{repeated[0]}'. Rename one.")
        self.header = header
