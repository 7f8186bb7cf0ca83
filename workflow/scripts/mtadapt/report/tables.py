"""Tables as pandas frames, from the results of scoring, counting and cleaning."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle, islice
from typing import Protocol

import pandas as pd

from mtadapt.stages.results import (
    Cell,
    Control,
    CountCell,
    ListCleaningSpec,
    ScoreCell,
    TableSpec,
    WinnerCell,
)
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec


class Comparing(Protocol):
    """Sets a system's translation against a baseline's. Each is given by its score's index."""

    def p(self, metric: str, baseline: int, system: int) -> float: ...

    def interval(self, metric: str, pairs: Sequence[tuple[int, int]]) -> float: ...


TIDY_COLUMNS = (
    *("system", "test", "section", "bleu", "bleu_ci", "tokenised_bleu", "tokenised_bleu_ci"),
    *("chrf", "chrf_ci", "ter", "ter_ci", "numbers_kept", "units_kept"),
    *("lines", "lines_seen_in_training", "training_sentences", "signature", "data", "budget"),
)


def results_of(artefacts: Sequence[Artefact[Spec]]) -> pd.DataFrame:
    """A row for each. Its values are objects, so that a count beside a gap stays whole."""
    return pd.DataFrame([artefact.result() for artefact in artefacts], dtype=object)


def results_table(spec: TableSpec, comparing: Comparing) -> pd.DataFrame:
    scores, counts = results_of(spec.scores), results_of(spec.counts)

    def fill(cell: Cell) -> object:
        if isinstance(cell, CountCell):
            return _counted(cell.field, counts.loc[cell.counts, cell.field])
        if isinstance(cell, WinnerCell):
            return "yes" * (counts.loc[cell.choice, "winner"] == cell.candidate)
        if not isinstance(cell, ScoreCell):
            return cell
        if cell.against:
            return _compared(cell, cell.against, scores, comparing)
        field = f"{cell.field}_ci" if cell.statistic == "ci" else cell.field
        if (seeds := scores.reindex(cell.scores, columns=[field])[field].dropna()).empty:
            return None
        if not isinstance(seeds.iloc[0], float):
            return str(seeds.iloc[0])
        # A user's own metric may lie between 0 and 1.
        is_small = cell.field == "value" and 0 < scores.loc[cell.scores, "value"].abs().max() <= 1
        figure = seeds.std() if cell.statistic == "sd" else seeds.mean()
        return Decimal(f"{figure:.{3 if is_small else 2}f}")

    def merit(control: Control) -> float:
        mean = float(scores.loc[control.score.scores, control.score.field].mean())
        return -mean if control.score.lower_is_better else mean

    rows = list(spec.rows)
    for control in sorted(spec.controls or (), key=merit):
        rows[control.row] = rows[control.row] | control.cells
    return pd.DataFrame(rows, columns=spec.header, dtype=object).map(fill, "ignore")


def _counted(field: str, values: pd.Series) -> str:
    if field == "int8":
        return " and ".join(sorted({"int8" if value else "float32" for value in values}))
    return f"{values.sum() / 3600:.2f}" if field == "seconds" else str(values.sum())


def cleaning_counts(spec: ListCleaningSpec) -> pd.DataFrame:
    cleaned = results_of(spec.corpora).reindex(columns=["lines_read", "lines", "removed"])
    removed = pd.DataFrame(list(cleaned.pop("removed"))).fillna(0).astype(int)
    return pd.concat(
        [pd.DataFrame(spec.labels), cleaned.set_axis(["read", "kept"], axis=1), removed], axis=1
    )


def _compared(
    cell: ScoreCell, against: list[int], scores: pd.DataFrame, comparing: Comparing
) -> object:
    """A gain must hold for every seed: `p` is the largest, or 1 if seeds disagree."""
    values, seeds = scores[cell.field], max(len(cell.scores), len(against))
    pairs = list(islice(zip(cycle(against), cycle(cell.scores), strict=False), seeds))
    if values[[*cell.scores, *against]].isna().any():
        return None
    gains = [values[after] - values[before] for before, after in pairs]
    if cell.statistic == "gain":
        # As text, a loss would start like a formula.
        return Decimal(f"{sum(gains) / seeds:.2f}")
    if cell.statistic == "gain_ci":
        return f"{comparing.interval(cell.field, pairs):.2f}"
    agree = len({gain > 0 for gain in gains}) == 1
    return f"{max(comparing.p(cell.field, *pair) for pair in pairs) if agree else 1:.4f}"
