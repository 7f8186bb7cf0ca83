"""Setting a table's rows against their baselines."""

from typing import get_args

from mtadapt.config.schema.tables import Row, Table
from mtadapt.errors import UserError, require_known, unknown
from mtadapt.metrics import BY_SACREBLEU
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.plan.results.layout import Cells, TableLayout
from mtadapt.stages.results import Alike, Control, ScoreCell, Tested


class BaselinePlanner(Planner):
    def compare(self, layout: TableLayout) -> None:
        """Give each row the cells that set its scores against its baseline's."""
        self._check_controls(layout.table, f"{layout.where}.controls")
        for number, row in enumerate(layout.table.rows):
            cells, names = layout.rows[number], _baselines(layout, row)
            comparisons = [self._comparisons(layout, cells, name) for name in names]
            options = list(filter(None, comparisons))
            cells.update({title: cell for option in options for title, cell in option.items()})
            if len(options) > 1:
                layout.controls += _controls(number, options)

    def _check_controls(self, table: Table, where: str) -> None:
        """A system may be named that the table leaves out."""
        known = {*self.systems.owners, *(row.id for row in table.rows)}
        for row_id, controls in table.controls.items():
            for name in (row_id, *controls):
                require_known("row", name, known, where)

    def _comparisons(self, layout: TableLayout, cells: Cells, baseline: str) -> Cells:
        """For each score that the baseline's row has too, on the same lines."""
        baseline_cells, comparisons = _row(layout, baseline), Cells()
        for title, ours in cells.items():
            theirs = baseline_cells.get(title)
            if not isinstance(ours, ScoreCell) or not isinstance(theirs, ScoreCell):
                continue
            is_metric = not ours.statistic and f"{title}_ci" in cells
            if not is_metric or _measured(layout, ours) != _measured(layout, theirs):
                continue
            is_biased = any(map(self._was_chosen_on, map(layout.evaluation_of, (ours, theirs))))
            if is_biased:
                layout.chose_winner.add(title)
            alike = get_args(Alike) if ours.field in BY_SACREBLEU and not is_biased else ()
            for statistic in (*get_args(Tested), *alike):
                cell = ours.model_copy(update={"statistic": statistic, "against": theirs.scores})
                is_withheld = is_biased and statistic != "gain"
                comparisons[f"{title}_{statistic}"] = "" if is_withheld else cell
        return comparisons and {**comparisons, "baseline": baseline}

    def _was_chosen_on(self, evaluation: Evaluation) -> bool:
        """Tell whether the system comes from a sweep whose winner was chosen on this set.

        The swept system itself is left out: it stood there before the sweep.
        """
        lineage = evaluation.system.lineage()
        origins = {name for ancestor in lineage for name in (ancestor.name, ancestor.like)}
        return any(
            evaluation.corpus in self.config.candidates(winner)[0].dev
            for winner, contest in self.config.variants.contests.items()
            if origins & {winner, *contest.candidates[1:]}
        )


def _baselines(layout: TableLayout, row: Row) -> list[str]:
    table = layout.table
    scored = [cells["id"] for cells in layout.rows if ScoreCell in map(type, cells.values())]
    controls = [name for name in table.controls.get(row.id, []) if name in scored]
    named: list[str | None] = [row.baseline] if row.baseline else [*controls] or [table.baseline]
    return [name for name in named if name and name != row.id]


def _controls(row: int, options: list[Cells]) -> list[Control]:
    """Of several baselines, the best on the first test is taken once the scores are known."""
    # Or a score that the best one lacks would be left compared with another.
    blank: Cells = {title: "" for option in options for title in option}
    controls = []
    for option in options:
        first = next(cell for cell in option.values() if isinstance(cell, ScoreCell))
        score = first.model_copy(
            update={"scores": first.against, "against": None, "statistic": None}
        )
        controls.append(Control(row=row, score=score, cells=blank | option))
    return controls


def _row(layout: TableLayout, baseline: str) -> Cells:
    rows = [row for row in layout.rows if row["id"] == baseline]
    if len(rows) != 1:
        ids = [str(row["id"]) for row in layout.rows]
        problem = f"two rows are '{baseline}'." if rows else unknown("row", baseline, ids)
        raise UserError(f"{layout.where}, under `baseline`: {problem}")
    return rows[0]


def _measured(layout: TableLayout, cell: ScoreCell) -> object:
    evaluation = layout.evaluation_of(cell)
    return cell.field, evaluation.corpus, evaluation.system.langs
