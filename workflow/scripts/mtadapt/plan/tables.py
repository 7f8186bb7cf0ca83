"""Laying a table out: which score goes in which cell."""

from dataclasses import dataclass, field

from mtadapt.errors import UserError, unknown
from mtadapt.plan.evaluation import Evaluation, EvaluationPlanner
from mtadapt.plan.schema.tables import Column, Row, Table
from mtadapt.plan.systems import Systems
from mtadapt.store.files import Json

# The field of a score's manifest behind each kind of column.
_FIELDS = {
    "bleu": "bleu",
    "chrf": "chrf",
    "sentences": "training_sentences",
    "seen": "lines_seen_in_training",
    "system": "system",
}


@dataclass
class Layout:
    header: list[str]
    rows: list[Json] = field(default_factory=list)
    """A cell is text, or `{score, field}` with an index into `evaluations`."""
    evaluations: list[Evaluation] = field(default_factory=list)

    def index_of(self, evaluation: Evaluation) -> int:
        stems = [known.stem for known in self.evaluations]
        if evaluation.stem in stems:
            return stems.index(evaluation.stem)
        self.evaluations.append(evaluation)
        return len(stems)


def lay_out(
    name: str, table: Table, systems: Systems, planner: EvaluationPlanner, provenance: Json
) -> Layout:
    where = f"tables.{name}"
    rows = table.rows or [Row(id=system, system=system) for system in table.systems]
    columns = table.columns or _columns_for(table.tests)
    layout = Layout(_header(rows, columns, list(provenance), where))
    for row in rows:
        cells: Json = {}
        for title, column in columns.items():
            system_name = row.systems.get(column.of) if column.of else row.system
            if system_name is None:
                continue
            system = systems.get(system_name, where)
            test = column.test or table.tests[0]
            if evaluation := planner.find(system, test, column.section, where):
                cells[title] = {"score": layout.index_of(evaluation), "field": _FIELDS[column.show]}
        if not cells and not row.published:
            raise UserError(
                f"{where}: none of the tests fits '{row.id}'. Check its direction, or its outputs."
            )
        published = {f"published_{title}": value for title, value in row.published.items()}
        layout.rows.append({"id": row.id, **row.labels, **cells, **published, **provenance})
    return layout


def _columns_for(tests: list[str]) -> dict[str, Column]:
    columns = {}
    for test in tests:
        columns[test] = Column(test=test)
        columns[f"{test}_chrf"] = Column(test=test, show="chrf")
        columns[f"{test}_seen"] = Column(test=test, show="seen")
    return columns


def _header(rows: list[Row], columns: dict[str, Column], last: list[str], where: str) -> list[str]:
    published = [title for row in rows for title in row.published]
    for title in published:
        if title not in columns:
            raise UserError(f"{where}, under `published`: {unknown('column', title, columns)}")
    header = ["id", *dict.fromkeys(label for row in rows for label in row.labels)]
    for title in columns:
        header += [title, f"published_{title}"] if title in published else [title]
    header += last
    if repeated := [title for title in header if header.count(title) > 1]:
        raise UserError(f"{where}: two columns would be named '{repeated[0]}'. Rename one.")
    return header
