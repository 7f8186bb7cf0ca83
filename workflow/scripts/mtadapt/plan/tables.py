"""Laying a table out: which score, count or size goes in which cell."""

from dataclasses import dataclass, field
from typing import get_args

from mtadapt.errors import UserError, unknown
from mtadapt.plan.evaluation import Evaluation, EvaluationPlanner
from mtadapt.plan.facts import FactPlanner
from mtadapt.plan.schema.tables import Column, OfCorpus, OfModel, Row, Table
from mtadapt.plan.systems import Systems
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json

# The field of a manifest behind a kind of column, where it has another name.
_FIELDS = {"sentences": "training_sentences", "seen": "lines_seen_in_training", "kept": "lines"}


@dataclass
class Layout:
    header: list[str]
    rows: list[Json] = field(default_factory=list)
    """A cell is text, `{score, field}` or `{facts, field}`, with indexes into the lists below."""
    evaluations: list[Evaluation] = field(default_factory=list)
    facts: list[Artefact] = field(default_factory=list)
    """Corpora and measured models. A cell adds up those that it names."""

    def index_of(self, evaluation: Evaluation) -> int:
        stems = [known.stem for known in self.evaluations]
        if evaluation.stem in stems:
            return stems.index(evaluation.stem)
        self.evaluations.append(evaluation)
        return len(stems)

    def indexes_of(self, facts: list[Artefact]) -> list[int]:
        self.facts = list(dict.fromkeys([*self.facts, *facts]))
        return list(map(self.facts.index, facts))


@dataclass(frozen=True)
class TablePlanner:
    systems: Systems
    evaluations: EvaluationPlanner
    facts: FactPlanner
    provenance: Json

    def lay_out(self, name: str, table: Table, without: list[str]) -> Layout:
        where = f"tables.{name}"
        rows = table.rows or [Row(id=system, system=system) for system in table.systems]
        columns = table.columns or _columns_for(table.tests)
        last = {"without": ", ".join(without), **self.provenance} if without else self.provenance
        layout = Layout(_header(rows, columns, list(last), where))
        for row in rows:
            cells = {
                title: cell
                for title, column in columns.items()
                if (cell := self._cell(layout, row, column, table.tests, where))
            }
            if not cells and not row.published:
                raise UserError(
                    f"{where}: none of the tests fits '{row.id}'. "
                    "Check its direction, or its outputs."
                )
            published = {f"published_{title}": value for title, value in row.published.items()}
            layout.rows.append({"id": row.id, **row.labels, **cells, **published, **last})
        return layout

    def _cell(
        self, layout: Layout, row: Row, column: Column, tests: list[str], where: str
    ) -> Json | str | None:
        show = row.show or column.show
        if show == "headings":
            return row.section and self.facts.headings(row.section, column)
        is_count = show in get_args(OfCorpus)
        one, several = (row.corpus, row.corpora) if is_count else (row.system, row.systems)
        name = several.get(column.of) if column.of else one
        if name is None:
            return None
        cell = {"field": f"words_{column.lang}" if show == "words" else _FIELDS.get(show, show)}
        if is_count or show in get_args(OfModel):
            facts = (
                self.facts.of_corpora(show, name, column, where)
                if is_count
                else self.facts.of_model(show, name, where)
            )
            return {"facts": layout.indexes_of(facts), **cell} if facts else column.otherwise
        if not column.test and not tests:
            raise UserError(f"{where}: `tests` is missing: name the test sets to score on.")
        system = self.systems.get(name, where)
        found = self.evaluations.find(system, column.test or tests[0], column.section, where)
        return {"score": layout.index_of(found), **cell} if found else column.otherwise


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
