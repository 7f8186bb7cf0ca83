"""The whole plan. Building it checks the config, before any job starts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.cycles import check_for_cycles
from mtadapt.config.layers import USER, Layers
from mtadapt.config.schema.base import overlay, parse
from mtadapt.config.schema.tables import Row, Table
from mtadapt.config.systems.resolving import Systems
from mtadapt.config.systems.system import Ensemble, OutsideSystem, System
from mtadapt.config.systems.variants import Variants
from mtadapt.errors import UserError, unknown
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.derived import DerivedPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.corpora.splits import SplitPlanner
from mtadapt.plan.corpora.vocabularies import VocabularyPlanner
from mtadapt.plan.models.earlier_budget import keeps_demo_budget
from mtadapt.plan.models.mixtures import MixturePlanner
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.models.retrieval import RetrievalPlanner
from mtadapt.plan.results.counts import CountPlanner
from mtadapt.plan.results.evaluation import EvaluationPlanner
from mtadapt.plan.results.layout import TableLayout
from mtadapt.plan.results.metrics import MetricPlanner
from mtadapt.plan.results.priming import PrimingPlanner
from mtadapt.plan.results.tables import TablePlanner
from mtadapt.plan.results.winners import WinnerPlanner
from mtadapt.stages.kinds import CorpusInput, ModelSpec
from mtadapt.stages.results import ListCleaningSpec, ListScoresSpec, TableSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.specs import Spec
from mtadapt.store.store import Store


class Plan:
    @classmethod
    def load(
        cls, config: Mapping[str, Any], studies: Path, results: Path, in_module: bool = False
    ) -> "Plan":
        return cls(config, studies, results, in_module)

    def __init__(
        self, config: Mapping[str, Any], studies: Path, results: Path, in_module: bool = False
    ) -> None:
        self.in_module = in_module
        """Whether another workflow's rules may yet make a file that is missing."""
        self.results = results
        self.requested: set[str] = set()
        """The targets of this run, as absolute paths."""
        self.unplanned: dict[str, UserError] = {}
        """Tables that are on request and do not fit this config, with the reason."""
        self.unplanned_systems: set[str] = set()
        layers = Layers.load(config, studies)
        self.has_unasked_budget = keeps_demo_budget(config, layers, results / "store")
        """Whether the budget is an earlier release's default, which serves only what is stored."""
        if self.has_unasked_budget:
            layers = Layers.load({**config, "budget": "demo"}, studies)
        try:
            self._build(layers)
        except UserError as error:
            self._build_without_spare_studies(layers, error)

    def _build_without_spare_studies(self, layers: Layers, error: UserError) -> None:
        """A study that nobody has asked for must not stop the others."""
        spare = [] if layers.user.studies else layers.studies_on_request
        if not spare:
            raise error
        kept = {name: study for name, study in layers.studies.items() if name not in spare}
        try:
            self._build(replace(layers, studies=kept))
        except UserError:
            raise error from None
        self.unplanned = {table: error for name in spare for table in layers.studies[name].tables}
        self.unplanned_systems = {own for name in spare for own in layers.studies[name].systems}

    def _build(self, layers: Layers) -> None:
        self.layers = layers
        self.store = Store(self.results / "store")
        self.catalogue = catalogue = Catalogue(layers)
        self.systems = systems = Systems(layers, catalogue)
        self.variants = variants = Variants(systems.recipes)
        tables = self._tables()
        check_for_cycles(layers, catalogue, systems, {})
        for name, table in tables.items():
            if table.sweep:
                variants.add_sweep(name, table.sweep)
        if variants.contests:
            check_for_cycles(layers, catalogue, systems, variants.contests)
        systems.recipes.add_study_parents(systems.lacks)
        stated_tables = {name: self._with_rows(name, table) for name, table in tables.items()}
        self.usual_tables = [name for name, t in stated_tables.items() if not t.on_request]
        """Those that are made when no target is named."""
        for name in list(systems.owners):
            variants.runs(name)
        self.sources = SourcePlanner(self)
        self.corpora = CorpusPlanner(self)
        self.derived = DerivedPlanner(self)
        self.splits = SplitPlanner(self)
        self.vocabularies = VocabularyPlanner(self)
        self.pretrained = PretrainedPlanner(self)
        self.mixtures = MixturePlanner(self)
        self.retrieval = RetrievalPlanner(self)
        self.models = ModelPlanner(self)
        self.evaluations = EvaluationPlanner(self)
        self.metrics = MetricPlanner(self)
        self.winners = WinnerPlanner(self)
        self.priming = PrimingPlanner(self)
        self.counts = CountPlanner(self)
        self.trained: dict[str, System] = {}
        """The user's systems first, then the studies'."""
        self.ensembles: dict[str, Ensemble] = {}
        self._plan_everything_named()
        self.layouts = {
            n: TablePlanner(self).lay_out(n, table) for n, table in stated_tables.items()
        }

    def table(self, name: str) -> Artefact[TableSpec]:
        layout = self.layouts[name]
        spec = TableSpec(
            scores=[
                own.line_scores or self.evaluations.score(own.evaluation) for own in layout.scores
            ],
            score_columns=layout.score_columns,
            counts=layout.counts,
            header=layout.header,
            rows=layout.rows,
            controls=layout.controls,
            warnings=[*layout.notes, *self._twins(layout), *self._machine_targets(layout)],
        )
        return self.store.add(name, spec)

    def all_scores(self) -> Artefact[ListScoresSpec]:
        evaluations = {
            evaluation.stem: evaluation
            for name, layout in self.layouts.items()
            if name in self.usual_tables or self.table(name).manifest.exists()
            for evaluation in layout.evaluations
        }
        if not evaluations:
            raise UserError("There is no score to list. Define a table under `tables:`.")
        scores = [self.evaluations.score(evaluations[stem]) for stem in sorted(evaluations)]
        return self.store.add("scores", ListScoresSpec(scores=scores))

    def systems_among(self, artefacts: Iterable[Artefact[Spec]]) -> list[System]:
        """The systems whose models are among these artefacts, in the same order.

        One that only decodes another's model in its own way is left out.
        """
        by_model: dict[Artefact[Spec], list[System]] = defaultdict(list)
        for system in self.trained.values():
            if self.trainer_of(system.name) == system.name:
                by_model[self.models.model(system)].append(system)
        return [system for artefact in artefacts for system in by_model.get(artefact, [])]

    def ensembles_among(self, artefacts: Iterable[Artefact[Spec]]) -> list[Ensemble]:
        """Those that decode in one of these artefacts."""
        used = [artefact.spec.inputs().get("model") for artefact in artefacts]
        return [e for e in self.ensembles.values() if self.models.members(e) in used]

    def trainer_of(self, name: str) -> str:
        """The system itself, or the one that it is `like` and shares a model with."""
        system = self.systems.translating(name, "systems")
        if isinstance(system, Ensemble) or system.like not in self.trained:
            return name
        if self.models.model(self.trained[system.like]) is self.models.model(system):
            return self.trainer_of(system.like)
        return name

    def cleaned(self, name: str) -> CorpusInput:
        """The corpus as the first system to use it sees it, or else as its study does."""
        scopes = [system.scope for system in self.trained.values() if name in self._read_by(system)]
        owner = self.catalogue.owners[name]
        if owner not in (USER, *self.layers.studies):
            owner = next(iter(self.layers.studies), USER)
        return self.corpora.cleaned(name, scopes[0] if scopes else self.catalogue.scope(owner))

    def cleaning_counts(self) -> Artefact[ListCleaningSpec]:
        """Covers the corpora that need no model, but not those of a study that is on request."""
        on_request = self.layers.studies_on_request
        names = [
            name
            for name, corpus in sorted(self.catalogue.corpora.items())
            if corpus.role == "train" and self.catalogue.owners[name] not in on_request
            if not needs_training(self.corpora.imported(name))
        ]
        corpora, labels = list(map(self.cleaned, names)), [{"corpus": name} for name in names]
        return self.store.add("cleaning", ListCleaningSpec(corpora=corpora, labels=labels))

    def _read_by(self, system: System) -> list[str]:
        stored = [name for retriever in system.retrievers.in_use() for name in retriever.datastore]
        return self.catalogue.expand([*system.train, *stored], system.name)

    def _plan_everything_named(self) -> None:
        tags = {
            self.catalogue.origin(n).corpus
            for n, c in self.catalogue.corpora.items()
            if c.role == "train"
        }
        for name, corpus in self.catalogue.corpora.items():
            self.corpora.with_sections(name)
            if corpus.tag and corpus.tag not in tags and self.catalogue.owners[name] == USER:
                raise UserError(f"corpora.{name}.tag: {unknown('corpus tag', corpus.tag, tags)}")
        for name in sorted(self.systems.owners, key=lambda n: self.systems.owners[n] != USER):
            if self.systems.lacks(name):
                continue
            if self.winners.is_winner(name):
                self.winners.choice(name)
                continue
            system = self.systems.get(name, "systems")
            if isinstance(system, OutsideSystem):
                self.evaluations.outputs(system)
            elif isinstance(system, Ensemble):
                self.ensembles[name] = system
                self.models.members(system)
                for dev in system.members[0].dev:
                    self.models.input_tagging(system, dev)
            else:
                self.trained[name] = system
                self.models.model(system)
                if system.retrievers.decoding:
                    self.retrieval.index(system, system.retrievers.decoding)
                    self.priming.baseline_of(system)

    def _tables(self) -> dict[str, Table]:
        stated = overlay(*(layer.tables for _, layer in self.layers.by_owner()))
        return {name: parse(Table, table, f"tables.{name}") for name, table in stated.items()}

    def _with_rows(self, name: str, table: Table) -> Table:
        """Spell out a short form, whose first row is its baseline unless it names another."""
        where = f"tables.{name}"
        bound = [t for t in table.optional_tests if self.catalogue.expand([t], where)]
        table = table.model_copy(update={"tests": [*table.tests, *bound]})
        if table.rows:
            return table
        rows = [Row(id=system, system=system) for system in table.systems]
        if table.sweep:
            rows = self.variants.rows(name, table.sweep)
        baseline = table.baseline or rows[0].id
        if table.with_parent:
            first = self.systems.translating(rows[0].id, where).lineage()[0]
            if first.pretrained and first.name not in (row.id for row in rows):
                rows.insert(0, Row(id=first.name, system=first.name))
        return table.model_copy(update={"rows": rows, "baseline": baseline})

    def _twins(self, layout: TableLayout) -> list[str]:
        names = defaultdict(set)
        for evaluation in layout.evaluations:
            if isinstance(system := evaluation.system, System) and system.name in self.trained:
                names[self.models.model(system).key, system.decode].add(system.name)
        return [
            f"{' and '.join(sorted(twins))} have the same data and settings, so they are one model"
            for twins in names.values()
            # A sweep's grid often holds its system's own values.
            if len(twins) > 1 and not layout.is_sweep
        ]

    def _machine_targets(self, layout: TableLayout) -> list[str]:
        """Where `forward` and the direction of training disagree. A study may mean that."""
        systems = {
            ancestor.name: ancestor
            for evaluation in layout.evaluations
            if not isinstance(evaluation.system, OutsideSystem)
            for ancestor in evaluation.system.lineage()
            if self.systems.owners[ancestor.name] == USER
        }
        return [
            f"{system.name} has the machine's side of '{name}' as its "
            f"{'source, so remove' if recipe.forward else 'target. If that is meant, add'} "
            f"`forward: true`"
            for system in systems.values()
            for name in system.train
            if (recipe := self.catalogue[name].translate)
            and recipe.forward != (self.systems.get(recipe.system, name).langs == system.langs)
        ]


def needs_training(artefact: Artefact[Spec]) -> bool:
    return any(isinstance(source.spec, ModelSpec) for source in with_upstream([artefact]))
