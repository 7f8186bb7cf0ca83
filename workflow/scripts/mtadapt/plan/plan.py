"""The whole plan. Building it checks the config, before any job starts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.cycles import check_for_cycles
from mtadapt.plan.derived import DerivedPlanner
from mtadapt.plan.evaluation import EvaluationPlanner
from mtadapt.plan.facts import FactPlanner
from mtadapt.plan.layers import USER, Layers
from mtadapt.plan.models import ModelPlanner
from mtadapt.plan.schema.base import overlay, parse
from mtadapt.plan.schema.tables import Row, Table
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.system import Ensemble, OutsideSystem, System
from mtadapt.plan.systems import Systems
from mtadapt.plan.tables import Layout, TablePlanner
from mtadapt.plan.variants import Variants
from mtadapt.store.artefacts import Artefact, Store, with_upstream
from mtadapt.store.stages import MODEL_STAGES


class Plan:
    def __init__(self, config: Mapping[str, Any], studies: Path, results: Path) -> None:
        self.results = results
        self.requested: set[str] = set()
        """The targets of this run, as absolute paths."""
        self.layers = layers = Layers.load(config, studies)
        self.store = store = Store(results / "store")
        self.catalogue = catalogue = Catalogue(layers)
        self.systems = systems = Systems(layers, catalogue)
        check_for_cycles(layers, catalogue, systems)
        variants = Variants(systems.recipes)
        stated_tables = {name: _with_rows(name, t, variants) for name, t in self._tables().items()}
        for name in list(systems.owners):
            variants.runs(name)
        self.sources = sources = SourcePlanner(layers, store)
        self.corpora = CorpusPlanner(layers, catalogue, sources, store, self._derive_by_model)
        self.models = ModelPlanner(layers, catalogue, systems, sources, self.corpora, store)
        self._derived = DerivedPlanner(
            catalogue, systems, self.corpora, self.models, store, layers.resources.shards
        )
        self.evaluations = EvaluationPlanner(
            layers, catalogue, systems, sources, self.corpora, self.models, store
        )
        self.trained: dict[str, System] = {}
        """The user's systems first, then the studies'."""
        self.ensembles: dict[str, Ensemble] = {}
        self._plan_everything_named()
        provenance = {"data": layers.user.data, "budget": layers.user.budget}
        facts = FactPlanner(catalogue, systems, sources, self.corpora, self.models, self.cleaned)
        tables = TablePlanner(systems, variants, self.evaluations, facts, provenance)
        self.layouts = {
            name: tables.lay_out(name, table, catalogue.left_out_of(name))
            for name, table in stated_tables.items()
        }

    def table(self, name: str) -> Artefact:
        layout = self.layouts[name]
        scores = [self.evaluations.score(evaluation) for evaluation in layout.evaluations]
        settings = {"header": layout.header, "rows": layout.rows}
        inputs = {"scores": scores, "facts": layout.facts}
        warnings = [*layout.notes, *self._twins(layout), *self._machine_targets(layout)]
        return self.store.add("table", name, settings, inputs, warnings=warnings)

    def all_scores(self) -> Artefact:
        evaluations = {e.stem: e for layout in self.layouts.values() for e in layout.evaluations}
        if not evaluations:
            raise UserError("There is no score to list. Define a table under `tables:`.")
        scores = [self.evaluations.score(evaluations[stem]) for stem in sorted(evaluations)]
        return self.store.add("list_scores", "scores", {}, {"scores": scores})

    def systems_among(self, artefacts: Iterable[Artefact]) -> list[System]:
        """The systems whose models are among these artefacts, in the same order.

        One that only decodes another's model in its own way is left out.
        """
        by_model = defaultdict(list)
        for system in self.trained.values():
            if self.trainer_of(system.name) == system.name:
                by_model[self.models.model(system)].append(system)
        return [system for artefact in artefacts for system in by_model.get(artefact, [])]

    def ensembles_among(self, artefacts: Iterable[Artefact]) -> list[Ensemble]:
        """Those that decode in one of these artefacts."""
        used = [artefact.inputs.get("model") for artefact in artefacts]
        return [e for e in self.ensembles.values() if self.models.members(e) in used]

    def trainer_of(self, name: str) -> str:
        """The system itself, or the one that it is `like` and shares a model with."""
        system = self.systems.decoder(name, "systems")
        if isinstance(system, Ensemble) or system.like not in self.trained:
            return name
        if self.models.model(self.trained[system.like]) is self.models.model(system):
            return self.trainer_of(system.like)
        return name

    def cleaned(self, name: str) -> Artefact:
        """The corpus as the first system to use it sees it, or else as its study does."""
        scopes = [system.scope for system in self.trained.values() if name in self._read_by(system)]
        owner = self.catalogue.owners[name]
        if owner not in (USER, *self.layers.studies):
            owner = next(iter(self.layers.studies), USER)
        return self.corpora.cleaned(name, scopes[0] if scopes else self.catalogue.scope(owner))

    def cleaning_counts(self) -> Artefact:
        """Covers the corpora that can be cleaned without training a model."""
        names = [
            name
            for name, corpus in sorted(self.catalogue.corpora.items())
            if corpus.role == "train" and not needs_training(self.corpora.imported(name))
        ]
        settings = {"labels": [{"corpus": name} for name in names]}
        corpora = [self.cleaned(name) for name in names]
        return self.store.add("list_cleaning", "cleaning", settings, {"corpora": corpora})

    def _read_by(self, system: System) -> list[str]:
        stores = [name for lookup in system.lookups.in_use() for name in lookup.store]
        return self.catalogue.expand([*system.train, *stores], system.name)

    def _derive_by_model(self, name: str) -> Artefact:
        return self._derived.corpus(name)

    def _plan_everything_named(self) -> None:
        tags = {
            self.catalogue.origin(n).corpus
            for n, c in self.catalogue.corpora.items()
            if c.role == "train"
        }
        for name, corpus in self.catalogue.corpora.items():
            self.corpora.whole(name)
            if corpus.tag and corpus.tag not in tags and self.catalogue.owners[name] == USER:
                raise UserError(f"corpora.{name}.tag: {unknown('corpus tag', corpus.tag, tags)}")
        for name in sorted(self.systems.owners, key=lambda n: self.systems.owners[n] != USER):
            if self.systems.lacks(name):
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
                if system.lookups.decoding:
                    self.models.retrieval.index(system, system.lookups.decoding)
                    self.evaluations.baseline_of(system)

    def _tables(self) -> dict[str, Table]:
        stated = overlay(*(layer.tables for _, layer in self.layers.by_owner()))
        return {name: parse(Table, table, f"tables.{name}") for name, table in stated.items()}

    def _twins(self, layout: Layout) -> list[str]:
        names = defaultdict(set)
        for evaluation in layout.evaluations:
            if isinstance(system := evaluation.system, System):
                names[self.models.model(system).key, system.decode].add(system.name)
        return [
            f"{' and '.join(sorted(twins))} have the same data and settings, so they are one model"
            for twins in names.values()
            if len(twins) > 1
        ]

    def _machine_targets(self, layout: Layout) -> list[str]:
        """Where `forward` and the direction of training disagree. A study may mean that."""
        systems = {
            stage.name: stage
            for evaluation in layout.evaluations
            if not isinstance(evaluation.system, OutsideSystem)
            for stage in evaluation.system.lineage()
            if self.systems.owners[stage.name] == USER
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


def _with_rows(name: str, table: Table, variants: Variants) -> Table:
    """Spell out a short form, whose first row is its baseline unless it names another."""
    if table.rows:
        return table
    rows = [Row(id=system, system=system) for system in table.systems]
    if table.sweep:
        rows = variants.swept(table.sweep, f"tables.{name}.sweep")
    return table.model_copy(update={"rows": rows, "baseline": table.baseline or rows[0].id})


def needs_training(artefact: Artefact) -> bool:
    return any(source.stage in MODEL_STAGES for source in with_upstream([artefact]))
