"""Rows of tables, from the manifests of scores and cleaned corpora."""

from collections.abc import Callable, Sequence
from itertools import cycle
from statistics import fmean, stdev

from mtadapt.store.files import Json

PairedTest = Callable[[str, int, int], float]
"""From a metric, a baseline's score and a system's, both by index, to a p-value."""

_TIDY_COLUMNS = (
    *("system", "test", "section", "bleu", "bleu_ci", "tokenised_bleu", "tokenised_bleu_ci"),
    *("chrf", "chrf_ci", "ter", "ter_ci", "numbers_kept", "units_kept"),
    *("lines", "lines_seen_in_training", "training_sentences", "signature", "data", "budget"),
)


def results_table(
    layout: Json, scores: Sequence[Json], facts: Sequence[Json], test: PairedTest
) -> list[Json]:
    """A cell of the layout is text, or names a field of some scores or facts."""

    def fill(cell: Json | str | None) -> object:
        if not isinstance(cell, dict):
            return cell
        if "facts" in cell:
            return sum(facts[index][cell["field"]] for index in cell["facts"])
        if cell.get("statistic") == "p":
            return f"{_p_over_seeds(cell, scores, test):.4f}"
        field = cell["field"] + ("_ci" if cell.get("statistic") == "ci" else "")
        values = [scores[index].get(field) for index in cell["scores"]]
        if not (numbers := [value for value in values if isinstance(value, float)]):
            return values[0]
        return f"{(stdev if cell.get('statistic') == 'sd' else fmean)(numbers):.2f}"

    return [{title: fill(row.get(title)) for title in layout["header"]} for row in layout["rows"]]


def _p_over_seeds(cell: Json, scores: Sequence[Json], test: PairedTest) -> float:
    """A gain must hold for every seed: this is the largest p, or 1 if seeds disagree."""
    metric, ours, theirs = cell["field"], cell["scores"], cell["against"]
    pairs = list(zip(cycle(theirs), cycle(ours), range(max(len(ours), len(theirs)))))
    if len({scores[after][metric] > scores[before][metric] for before, after, _ in pairs}) > 1:
        return 1.0
    return max(test(metric, before, after) for before, after, _ in pairs)


def tidy_scores(scores: Sequence[Json]) -> list[Json]:
    return [{column: score.get(column) for column in _TIDY_COLUMNS} for score in scores]


def cleaning_counts(labels: Sequence[Json], manifests: Sequence[Json]) -> list[Json]:
    return [
        {**label, "read": manifest["lines_read"], "kept": manifest["lines"], **manifest["removed"]}
        for label, manifest in zip(labels, manifests, strict=True)
    ]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Lay a table out for a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
