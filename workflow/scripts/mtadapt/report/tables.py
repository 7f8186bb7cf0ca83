"""Tables as pandas frames, from the results of scoring, counting and cleaning."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice

import pandas as pd

from mtadapt.stages.results import Cell, Control, CountCell, ListCleaningSpec, ScoreCell, TableSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec

PairedTest = Callable[[str, int, int], float]
"""From a metric, a baseline's score and a system's, both by index, to a p-value."""

TIDY_COLUMNS = (
    *("system", "test", "section", "bleu", "bleu_ci", "tokenised_bleu", "tokenised_bleu_ci"),
    *("chrf", "chrf_ci", "ter", "ter_ci", "numbers_kept", "units_kept"),
    *("lines", "lines_seen_in_training", "training_sentences", "signature", "data", "budget"),
)


def results_of(artefacts: Sequence[Artefact[Spec]]) -> pd.DataFrame:
    """A row for each. Its values are objects, so that a count beside a gap stays whole."""
    return pd.DataFrame([artefact.result() for artefact in artefacts], dtype=object)


def results_table(spec: TableSpec, test: PairedTest) -> pd.DataFrame:
    scores, counts = results_of(spec.scores), results_of(spec.counts)

    def fill(cell: Cell) -> object:
        if isinstance(cell, CountCell):
            return _counted(cell.field, counts.loc[cell.counts, cell.field])
        if not isinstance(cell, ScoreCell):
            return cell
        if cell.against:
            return f"{_p_over_seeds(cell, cell.against, scores, test):.4f}"
        field = f"{cell.field}_ci" if cell.statistic == "ci" else cell.field
        if (seeds := scores.reindex(cell.scores, columns=[field])[field].dropna()).empty:
            return None
        if not isinstance(seeds.iloc[0], float):
            return str(seeds.iloc[0])
        return f"{seeds.std() if cell.statistic == 'sd' else seeds.mean():.2f}"

    def merit(control: Control) -> float:
        return float(scores.loc[control.score.scores, control.score.field].mean())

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
    removed = pd.DataFrame(list(cleaned.pop("removed")))
    return pd.concat(
        [pd.DataFrame(spec.labels), cleaned.set_axis(["read", "kept"], axis=1), removed], axis=1
    )


def _p_over_seeds(
    cell: ScoreCell, against: list[int], scores: pd.DataFrame, test: PairedTest
) -> float:
    """A gain must hold for every seed: this is the largest p, or 1 if seeds disagree."""
    values, seeds = scores[cell.field], max(len(cell.scores), len(against))
    pairs = list(islice(zip(cycle(against), cycle(cell.scores), strict=False), seeds))
    if len({values[after] > values[before] for before, after in pairs}) > 1:
        return 1.0
    return max(test(cell.field, before, after) for before, after in pairs)
