"""Rows of tables, from the manifests of scores and cleaned corpora."""

from collections.abc import Sequence

from mtadapt.store.files import Json

_TIDY_COLUMNS = (
    *(
        "system",
        "test",
        "section",
        "bleu",
        "tokenised_bleu",
        "chrf",
        "lines",
        "lines_seen_in_training",
    ),
    *("training_sentences", "signature", "data", "budget"),
)


def results_table(layout: Json, scores: Sequence[Json], facts: Sequence[Json]) -> list[Json]:
    """A cell of the layout is text, or names a field of one score or of several facts."""
    return [
        {column: _cell(row.get(column), scores, facts) for column in layout["header"]}
        for row in layout["rows"]
    ]


def _cell(cell: Json | str | None, scores: Sequence[Json], facts: Sequence[Json]) -> object:
    if not isinstance(cell, dict):
        return cell
    if "facts" in cell:
        return sum(facts[index][cell["field"]] for index in cell["facts"])
    value = scores[cell["score"]].get(cell["field"])
    return f"{value:.2f}" if isinstance(value, float) else value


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
