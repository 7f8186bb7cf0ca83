"""Tables as pandas frames, from the results of scoring, counting and cleaning."""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

import pandas as pd

from mtadapt.report.comparisons import Comparisons, decimals_of, rounded, tested_cells
from mtadapt.stages.results import (
    NOTE,
    Alike,
    Cell,
    Control,
    CountCell,
    ListCleaningSpec,
    ScoreCell,
    TableSpec,
    WinnerCell,
)
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json
from mtadapt.store.jobs import seconds_of
from mtadapt.store.specs import Spec

TIDY_COLUMNS = (
    *("system", "test", "section", "bleu", "bleu_ci", "tokenised_bleu", "tokenised_bleu_ci"),
    *("chrf", "chrf_ci", "ter", "ter_ci", "numbers_kept", "units_kept"),
    *("lines", "lines_seen_in_training", "training_sentences", "signature", "data", "budget"),
)


def results_of(artefacts: Sequence[Artefact[Spec]]) -> pd.DataFrame:
    """A row for each. Its values are objects, so that a count beside a gap stays whole."""
    return pd.DataFrame([artefact.result() for artefact in artefacts], dtype=object)


class ResultsTable:
    def __init__(self, spec: TableSpec) -> None:
        self._spec, self.comparisons = spec, Comparisons(spec)
        self._scores, self._counts = results_of(spec.scores), results_of(spec.counts)
        self._rows = list(spec.rows)
        for control in sorted(spec.controls or (), key=self._merit):
            self._rows[control.row] = self._rows[control.row] | control.cells

    def frame(self) -> pd.DataFrame:
        """Fill the cells in. The columns for remarks are left out where there is none to make."""
        rows = list(map(self._with_typography, self._rows))
        cells = pd.DataFrame(rows, columns=self._spec.header, dtype=object)
        frame = cells.map(self._fill, "ignore")
        remarks = {NOTE} | {
            title
            for row in [*rows, *(control.cells for control in self._spec.controls or ())]
            for title, cell in row.items()
            if isinstance(cell, ScoreCell) and cell.statistic in get_args(Alike)
        }
        unused = [t for t in frame if t in remarks and frame[t].dropna().eq("").all()]
        return frame.drop(columns=unused)

    def unrounded_comparisons(self) -> list[Json]:
        return [
            {"id": row["id"], "baseline": row["baseline"], "column": title, **figures}
            for row in self._rows
            for title, cell in tested_cells(row).items()
            if (figures := self.comparisons.unrounded(cell))
        ]

    def _fill(self, cell: Cell) -> object:
        if isinstance(cell, CountCell) and cell.field == "job_seconds":
            return _hours(sum(seconds_of(self._spec.counts[place]) for place in cell.counts))
        if isinstance(cell, CountCell):
            return _counted(cell.field, self._counts.loc[cell.counts])
        if isinstance(cell, WinnerCell):
            return "yes" if self._counts.loc[cell.choice, "winner"] == cell.candidate else ""
        if not isinstance(cell, ScoreCell):
            return cell
        if cell.against:
            return self.comparisons.figure(cell)
        field = f"{cell.field}_ci" if cell.statistic == "ci" else cell.field
        seeds = self._scores.reindex(cell.scores, columns=[field])[field].dropna()
        if seeds.empty:
            return None
        if not isinstance(seeds.iloc[0], float):
            return str(seeds.iloc[0])
        decimals = decimals_of(cell.field, self._scores.loc[cell.scores, cell.field].dropna())
        return rounded(seeds.std() if cell.statistic == "sd" else seeds.mean(), decimals)

    def _with_typography(self, row: dict[str, Cell]) -> dict[str, Cell]:
        by_role = defaultdict(list)
        for title, cell in tested_cells(row).items():
            if role := self.comparisons.typography(cell):
                by_role[role].append(title)
        remarks = [f"{role}: {', '.join(titles)}" for role, titles in by_role.items()]
        if not remarks:
            return row
        return row | {NOTE: "; ".join(filter(None, [str(row.get(NOTE, "")), *remarks]))}

    def _merit(self, control: Control) -> float:
        mean = float(self._scores.loc[control.score.scores, control.score.field].mean())
        return -mean if control.score.lower_is_better else mean


def _counted(field: str, results: pd.DataFrame) -> str:
    if field == "int8":
        return " and ".join(sorted({_precision(row.dropna()) for _, row in results.iterrows()}))
    values = results[field]
    return _hours(values.sum()) if field == "seconds" else str(values.sum())


def _hours(seconds: float) -> str:
    return f"{seconds / 3600:.2f}"


def _precision(result: pd.Series) -> str:
    """A translation of an earlier release records only whether it was in int8."""
    return str(result.get("precision") or ("int8" if result["int8"] else "float32"))


def cleaning_counts(spec: ListCleaningSpec) -> pd.DataFrame:
    cleaned = results_of(spec.corpora).reindex(columns=["lines_read", "lines", "removed"])
    removed = pd.DataFrame(list(cleaned.pop("removed"))).fillna(0).astype(int)
    return pd.concat(
        [pd.DataFrame(spec.labels), cleaned.set_axis(["read", "kept"], axis=1), removed], axis=1
    )
