"""Laying a table out: which score, count or size goes in which cell."""

from dataclasses import dataclass
from itertools import product
from typing import get_args

from mtadapt.config.schema.tables import (
    Column,
    OfCorpus,
    OfModel,
    OfRunning,
    OfScore,
    OfTraining,
    Row,
    Shown,
    Table,
)
from mtadapt.config.systems.system import OutsideSystem
from mtadapt.errors import UserError, require_known, unknown
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.baselines import BaselinePlanner
from mtadapt.plan.results.evaluation import Evaluation, EvaluationPlanner
from mtadapt.plan.results.layout import PRECISION, WINNER, Cells, TableLayout, TableScore
from mtadapt.plan.results.metrics import TERMS, MetricPlanner
from mtadapt.plan.results.winners import WinnerPlanner
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec, TrainSpec
from mtadapt.stages.results import (
    LEARNS,
    NOTE,
    UNPROTECTED,
    Cell,
    RunningCostSpec,
    ScoreCell,
    ScoreColumn,
    WinnerCell,
)
from mtadapt.store.artefacts import Artefact, File, with_upstream
from mtadapt.store.specs import Spec

# The field of a manifest behind a kind of column, where it has another name.
_FIELDS = {
    "sentences": "training_sentences",
    "seen": "lines_seen_in_training",
    "kept": "lines",
    "numbers": "numbers_kept",
    "units": "units_kept",
    "hours": "seconds",
}


@dataclass
class TablePlanner(Planner):
    sources: SourcePlanner
    corpora: CorpusPlanner
    models: ModelPlanner
    evaluations: EvaluationPlanner
    metrics: MetricPlanner
    winners: WinnerPlanner

    def lay_out(self, name: str, table: Table) -> TableLayout:
        """Check a table, and say which score or count fills each of its cells."""
        where = f"tables.{name}"
        glossary = self._glossary(table, where)
        columns = table.columns or self._columns_for(name, table, bool(glossary))
        layout = TableLayout(table, where, columns, glossary)
        known = [*get_args(Shown), *self.metrics.recipes]
        shown: list[Column | Row] = [*columns.values(), *table.rows]
        strange = [part.show for part in shown if part.show and part.show not in known]
        if strange:
            complaint = unknown("value", strange[0], known, len(known))
            raise UserError(f"{where}, under `show`: {complaint}")
        last = {"data": self.layers.user.data, "budget": self.layers.user.budget}
        without = self.catalogue.left_out_of(name)
        if without:
            last = {"without": ", ".join(without), **last}
        for row in table.rows:
            cells = self._cells(layout, row)
            published = {f"published_{title}": value for title, value in row.published.items()}
            layout.rows.append({"id": row.id, **row.labels, **cells, **published, **last})
        winner = self.config.variants.winners.get(name)
        if winner:
            (choice,) = layout.indexes_of([self.winners.choice(winner)])
            candidates = self.config.variants.contests[winner].candidates
            for cells in (laid for laid in layout.rows if laid["id"] in candidates):
                candidate = candidates.index(str(cells["id"]))
                cells[WINNER] = WinnerCell(choice=choice, candidate=candidate)
        BaselinePlanner(self.config, self.store).compare(layout)
        layout.score_columns = self._score_columns(layout)
        layout.make_header(list(last))
        return layout

    def _glossary(self, table: Table, where: str) -> File | None:
        if table.glossary:
            return self.sources.file(table.glossary, f"{where}.glossary")
        named = (row.system for row in table.rows if row.system)
        systems = (self.systems.get(name, where) for name in named if not self.systems.lacks(name))
        return next(filter(None, map(self.evaluations.glossary, systems)), None)

    def _columns_for(self, name: str, table: Table, has_glossary: bool) -> dict[str, Column]:
        """Of the short form. A sweep first shows what its winner is chosen by."""
        for metric in table.metrics:
            require_known("metric", metric, self.metrics.names, f"tables.{name}.metrics")
        usual = ["bleu", "chrf", "ter", "numbers", "units", *([TERMS] if has_glossary else [])]
        wanted = list(product(table.tests, [*(table.metrics or usual), "seen"]))
        winner = self.config.variants.winners.get(name)
        if table.sweep and winner:
            dev_sets = self.config.candidates(winner)[0].dev
            wanted = [*((dev, table.sweep.by) for dev in dev_sets), *wanted]
        columns = {
            test if show == "bleu" else f"{test}_{show}": Column(test=test, show=show)
            for test, show in wanted
        }
        costs = [cost for cost in get_args(OfTraining) if cost not in table.tests]
        return columns | {cost: Column(show=cost) for cost in costs}

    def _score_columns(self, layout: TableLayout) -> dict[str, ScoreColumn]:
        table, described = layout.table, {}
        for title, column in layout.columns.items():
            scored = {
                number: layout.evaluation_of(cell)
                for number, (row, cells) in enumerate(zip(table.rows, layout.rows, strict=True))
                if isinstance(cell := cells.get(title), ScoreCell) and not row.show
            }
            if not scored or column.show not in self.metrics.names:
                continue
            described[title] = ScoreColumn(
                metric=column.show,
                test=column.test or table.tests[0],
                lower_is_better=self.metrics.lower_is_better(column.show),
                shows_gain=table.with_gains,
                directions=[
                    "-".join(scored[number].system.langs) if number in scored else ""
                    for number in range(len(table.rows))
                ],
                corpora=list(dict.fromkeys(evaluation.corpus for evaluation in scored.values())),
                chose_winner=title in layout.chose_winner,
            )
        return described

    def _cells(self, layout: TableLayout, row: Row) -> Cells:
        columns, where = layout.columns, layout.where
        lacks = row.system and self.systems.lacks(row.system)
        if lacks:
            note = f"left out: needs {' and '.join(lacks)}"
            layout.notes.append(f"{row.id} is {note}")
            return {NOTE: note}
        cells: Cells = {}
        for title, column in columns.items():
            cell = self._cell(layout, row, column)
            if cell:
                cells[title] = cell
            show = row.show or column.show
            if isinstance(cell, ScoreCell) and show in self.metrics.names:
                cells[f"{title}_ci"] = cell.model_copy(update={"statistic": "ci"})
                if len(cell.scores) > 1:
                    cells[f"{title}_sd"] = cell.model_copy(update={"statistic": "sd"})
        costs = {title for title in columns if columns[title].show in get_args(OfTraining)}
        if not row.published and not (cells.keys() - costs or (cells and costs == set(columns))):
            raise UserError(
                f"{where}: none of the tests fits '{row.id}'. Check its direction, or its outputs."
            )
        names = [name for name in (row.system, *row.systems.values()) if name]
        is_scored = any(isinstance(cell, ScoreCell) for cell in cells.values())
        shards = self._machine_translations(names, where) if is_scored else []
        precision = layout.count_cell(shards, "int8")
        if precision:
            cells[PRECISION] = precision
        warnings = self._warnings(layout, cells)
        if warnings:
            cells[NOTE] = "; ".join(filter(None, [row.labels.get(NOTE), *warnings]))
        return cells

    def _warnings(self, layout: TableLayout, cells: Cells) -> list[str]:
        """Say how a row's system may know lines of the sets that it is scored on."""
        scored = [
            layout.evaluation_of(cell)
            for title, cell in cells.items()
            if isinstance(cell, ScoreCell) and f"{title}_ci" in cells
        ]
        sizes = dict.fromkeys(e.learn_every for e in scored if e.learn_every)
        warnings = [f"{LEARNS} every {size:,} line(s)" for size in sizes]
        exposed = [e.corpus for e in scored if self.corpora.unprotected(e.system, e.corpus)]
        if exposed:
            warnings.append(f"{UNPROTECTED} against {', '.join(dict.fromkeys(exposed))}")
        return warnings

    def _cell(self, layout: TableLayout, row: Row, column: Column) -> Cell | None:
        show, tests, where = row.show or column.show, layout.table.tests, layout.where
        if show == "headings":
            lang = column.lang or "en"
            return row.section and "; ".join(self.sources.spellings(row.section, lang))
        is_count = show in get_args(OfCorpus)
        one, several = (row.corpus, row.corpora) if is_count else (row.system, row.systems)
        name = several.get(column.of) if column.of else one
        if name is None or (not is_count and self.systems.lacks(name)):
            return None
        shown = f"words_{column.lang}" if show == "words" else _FIELDS.get(show, show)
        if show in get_args(OfTraining):
            models = self._trainings(name, where)
            return column.otherwise if models is None else layout.count_cell(models, shown) or "0"
        if show == "teacher_hours":
            return layout.count_cell(self._teaching(name, where), "job_seconds") or "0"
        if is_count:
            counts = self._counts(show, name, column, where)
            return layout.count_cell(counts, shown) or column.otherwise
        if show in get_args(OfModel):
            sizes = self._sizes(show, name, where)
            return layout.count_cell(sizes, shown) or column.otherwise
        if not column.test and not tests:
            raise UserError(f"{where}: `tests` is missing: name the test sets to score on.")
        self.systems.recipes.require(name, where)
        test, metrics = column.test or tests[0], self.metrics
        found = [
            self.evaluations.find(self.systems.get(run, where), test, column.section, where)
            for run in (self.config.variants.runs(name) if show in metrics.names else [name])
        ]
        if show in get_args(OfRunning):
            return layout.count_cell(self._running_cost(found[0]), show) or column.otherwise
        is_apart = show not in get_args(OfScore)
        scores = [
            TableScore(run, metrics.line_scores(show, run, layout.glossary, where))
            if is_apart
            else TableScore(run)
            for run in filter(None, found)
        ]
        cell = ScoreCell(
            scores=list(map(layout.index_of, scores)),
            field="value" if is_apart else shown,
            lower_is_better=metrics.lower_is_better(show),
        )
        return cell if scores else column.otherwise

    def _sizes(self, show: str, name: str, where: str) -> list[Artefact[Spec]]:
        """Of an ensemble's sizes, only the parameters add up."""
        members = self.systems.translating(name, where).members
        adds_up = show == "parameters" or len(members) == 1
        return list(map(self.models.measured, members)) if adds_up else []

    def _trainings(self, name: str, where: str) -> list[Artefact[Spec]] | None:
        """Those of a system, its ancestors and its members. None for someone else's outputs."""
        system = self.systems.get(name, where)
        if isinstance(system, OutsideSystem):
            return None
        if self.config.is_winner(name) and not self.models.are_alike(name):
            return None
        trained = (ancestor for ancestor in system.lineage() if ancestor.is_trained_here)
        return list(dict.fromkeys(map(self.models.model, trained)))

    def _machine_translations(self, names: list[str], where: str) -> list[Artefact[Spec]]:
        """The shards of translated text behind these systems."""
        present = (name for name in names if not self.systems.lacks(name))
        models = [model for name in present for model in self._trainings(name, where) or ()]
        return [job for job in with_upstream(models) if isinstance(job.spec, BacktranslateSpec)]

    def _teaching(self, name: str, where: str) -> list[Artefact[Spec]]:
        """Those shards, and the trainings of their models that `hours` does not count."""
        shards, own = self._machine_translations([name], where), self._trainings(name, where) or []
        trainings = (job for job in with_upstream(shards) if isinstance(job.spec, TrainSpec))
        return [*shards, *(job for job in trainings if job not in own)]

    def _running_cost(self, evaluation: Evaluation | None) -> list[Artefact[Spec]]:
        """Nothing for someone else's translations, an endpoint's or a sweep's winner's."""
        decoded = evaluation and self.evaluations.translation(evaluation).artefact
        if not decoded or type(decoded.spec) is not DecodeSpec:
            return []
        spec = RunningCostSpec(
            translation=decoded, corpus=decoded.spec.corpus, models=decoded.spec.models
        )
        return [self.add(decoded.name, spec)]

    def _counts(self, show: str, name: str, column: Column, where: str) -> list[Artefact[Spec]]:
        """One for each corpus behind `name` that has the column's language and direction."""
        if show == "words" and not column.lang:
            raise UserError(f"{where}: a column of `words` needs `lang`.")
        return [
            self.corpora.as_first_used(corpus)
            if show == "kept" and self.catalogue[corpus].role == "train"
            else self.corpora.surveyed(corpus)
            for corpus in self.catalogue.expand([name], where)
            if column.lang in (None, *self.corpora.langs(corpus))
            if not column.direction or self.catalogue[corpus].direction in (None, column.direction)
        ]
