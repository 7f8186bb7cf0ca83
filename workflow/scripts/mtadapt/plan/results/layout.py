"""A table before its figures are known: its cells, and the scores and counts that they name."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.stages.results import Cell, Control, LineScoresSpec, ScoreCell, ScoreColumn
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Spec

Cells = dict[str, Cell]


class TableScore(NamedTuple):
    evaluation: Evaluation
    line_scores: Artefact[LineScoresSpec] | None = None
    """For a metric that is not among every translation's scores."""


@dataclass
class TableLayout:
    header: list[str]
    rows: list[Cells] = field(default_factory=list)
    """A cell names its scores or counts by their places in the lists below."""
    scores: list[TableScore] = field(default_factory=list)
    score_columns: dict[str, ScoreColumn] = field(default_factory=dict)
    glossary: File | None = None
    is_sweep: bool = False
    counts: list[Artefact[Spec]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    chose_winner: set[str] = field(default_factory=set)
    """The columns in which a row goes untested, as a sweep's winner was chosen on their lines."""
    notes: list[str] = field(default_factory=list)

    @property
    def evaluations(self) -> list[Evaluation]:
        return list({score.evaluation.stem: score.evaluation for score in self.scores}.values())

    def evaluation_of(self, cell: ScoreCell) -> Evaluation:
        """That of the cell's first seed."""
        return self.scores[cell.scores[0]].evaluation

    def index_of(self, score: TableScore) -> int:
        known = [(listed.evaluation.stem, listed.line_scores) for listed in self.scores]
        wanted = score.evaluation.stem, score.line_scores
        if wanted in known:
            return known.index(wanted)
        self.scores.append(score)
        return len(known)

    def indexes_of(self, counts: list[Artefact[Spec]]) -> list[int]:
        self.counts = list(dict.fromkeys([*self.counts, *counts]))
        return list(map(self.counts.index, counts))
