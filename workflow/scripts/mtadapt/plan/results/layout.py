"""A table before its figures are known: its cells, and the scores and counts that they name."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mtadapt.config.schema.tables import Column, Table
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.stages.results import Cell, Control, CountCell, LineScoresSpec, ScoreCell, ScoreColumn
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Spec

Cells = dict[str, Cell]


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
