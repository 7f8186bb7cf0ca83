"""The whole plan. Building it checks the config, before any job starts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from mtadapt.config.layers import USER, Layers
from mtadapt.config.systems.system import Ensemble, OutsideSystem, System
from mtadapt.errors import UserError, require_known
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.derived import DerivedPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.corpora.splits import SplitPlanner
from mtadapt.plan.corpora.vocabularies import VocabularyPlanner
from mtadapt.plan.models.earlier_budget import keeps_demo_budget
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.models.retrieval import RetrievalPlanner
from mtadapt.plan.resolved import ResolvedConfig
from mtadapt.plan.results.evaluation import EvaluationPlanner
from mtadapt.plan.results.layout import TableLayout
from mtadapt.plan.results.metrics import MetricPlanner
from mtadapt.plan.results.tables import TablePlanner
from mtadapt.plan.results.winners import WinnerPlanner
from mtadapt.stages.kinds import CorpusInput, ModelInput, ModelSpec
from mtadapt.stages.results import ListCleaningSpec, ListScoresSpec, TableSpec
from mtadapt.stages.sweeps import ChooseWinnerSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.specs import Spec
from mtadapt.store.store import Store


class Plan:
    """Every artefact that a config defines. Planning runs nothing and writes nothing."""

    @classmethod
    def load(
        cls, config: Mapping[str, Any], studies: Path, results: Path, in_module: bool = False
    ) -> Self:
        """Plan a user's config. In a module, another workflow's rules may yet make its files."""
        layers = Layers.load(config, studies)
        has_unasked_budget = keeps_demo_budget(config, layers, results / "store")
        if has_unasked_budget:
            layers = Layers.load({**config, "budget": "demo"}, studies)
        try:
            return cls(ResolvedConfig(layers, has_unasked_budget), results, in_module, {})
        except UserError as error:
            # A study that nobody has asked for must not stop the others.
            spare = [] if layers.user.studies else layers.studies_on_request
            kept = {name: study for name, study in layers.studies.items() if name not in spare}
            unplanned = {table: error for name in spare for table in layers.studies[name].tables}
            if spare:
                with suppress(UserError):
                    resolved = ResolvedConfig(replace(layers, studies=kept), has_unasked_budget)
                    return cls(resolved, results, in_module, unplanned)
            raise

    def __init__(
        self,
        config: ResolvedConfig,
        results: Path,
        in_module: bool,
        unplanned: Mapping[str, UserError],
        earlier: Mapping[Path, str] | None = None,
    ) -> None:
        self.config, self.results, self.in_module = config, results, in_module
        self.layers, self.catalogue, self.systems = config.layers, config.catalogue, config.systems
        self.variants, self.trained = config.variants, config.trained
        self.ensembles = {n: e for n, e in config.named.items() if isinstance(e, Ensemble)}
        self.has_unasked_budget = config.has_unasked_budget
        self.unplanned = unplanned
        """Tables that are on request and do not fit this config, with the reason."""
        self.usual_tables = [name for name, table in config.tables.items() if not table.on_request]
        """Those that are made when no target is named."""
        self.requested: set[str] = set()
        """The targets of this run, as absolute paths."""
        self.store = Store(results / "store", earlier)

        # A planner is given those above it. Three kinds of recipe lead back to a later planner:
        # a derived corpus, a retriever's encoder and a sweep's winner.
        def derive(corpus: str) -> CorpusInput:
            return derived.corpus(corpus)

        def model_of(encoder: System) -> ModelInput:
            return models.model(encoder)

        def choice_of(winner: str) -> Artefact[ChooseWinnerSpec]:
            return winners.choice(winner)

        given = config, self.store
        self.sources = sources = SourcePlanner(*given, in_module)
        self.pretrained = pretrained = PretrainedPlanner(*given, sources)
        self.corpora = corpora = CorpusPlanner(*given, sources, pretrained, derive)
        self.vocabularies = vocabularies = VocabularyPlanner(*given, sources, pretrained, corpora)
        retrieval = RetrievalPlanner(*given, pretrained, corpora, vocabularies, model_of)
        models = ModelPlanner(
            *given, sources, pretrained, corpora, vocabularies, retrieval, choice_of
        )
        derived = DerivedPlanner(*given, corpora, SplitPlanner(*given, corpora), models)
        evaluations = EvaluationPlanner(*given, sources, corpora, retrieval, models, choice_of)
        metrics = MetricPlanner(*given, sources, pretrained, corpora, evaluations)
        self.winners = winners = WinnerPlanner(*given, corpora, evaluations, metrics)
        tables = TablePlanner(*given, sources, corpora, models, evaluations, metrics, winners)
        self.retrieval, self.models, self.evaluations = retrieval, models, evaluations
        self._plan_everything_named()
        self.layouts = {name: tables.lay_out(name, table) for name, table in config.tables.items()}

    def with_earlier_files(self, digests: Mapping[Path, str]) -> "Plan":
        """Plan the same config as it was when some of its files had these digests."""
        return Plan(self.config, self.results, self.in_module, self.unplanned, digests)

    def table(self, name: str) -> Artefact[TableSpec]:
        """Plan a table, and every score in it."""
        layout = self.layouts[name]
        spec = TableSpec(
            scores=[
                line_scores or self.evaluations.score(evaluation)
                for evaluation, line_scores in layout.scores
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
            evaluation
            for name, layout in self.layouts.items()
            if name in self.usual_tables or self.table(name).manifest.exists()
            for evaluation in layout.evaluations
        }
        if not evaluations:
            raise UserError("There is no score to list. Define a table under `tables:`.")
        scores = list(map(self.evaluations.score, sorted(evaluations, key=lambda e: e.stem)))
        return self.store.add("scores", ListScoresSpec(scores=scores))

    def systems_among(self, artefacts: Iterable[Artefact[Spec]]) -> list[System]:
        """List the systems whose models are among these artefacts, in the same order.

        One that only decodes another's model in its own way is left out.
        """
        by_model: dict[Artefact[Spec], list[System]] = defaultdict(list)
        for system in self.trained.values():
            if self.trainer_of(system.name) == system.name:
                by_model[self.models.model(system)].append(system)
        return [system for artefact in artefacts for system in by_model.get(artefact, [])]

    def ensembles_among(self, artefacts: Iterable[Artefact[Spec]]) -> list[Ensemble]:
        """List the ensembles that decode in one of these artefacts."""
        used = [artefact.spec.inputs().get("model") for artefact in artefacts]
        return [e for e in self.ensembles.values() if self.models.members(e) in used]

    def trainer_of(self, name: str) -> str:
        """Name the system itself, or the one that it is `like` and shares a model with."""
        system = self.systems.translating(name, "systems")
        if isinstance(system, Ensemble) or system.like not in self.trained:
            return name
        if self.models.model(self.trained[system.like]) is self.models.model(system):
            return self.trainer_of(system.like)
        return name

    def cleaned(self, name: str) -> CorpusInput:
        return self.corpora.as_first_used(name)

    def cleaning_counts(self) -> Artefact[ListCleaningSpec]:
        """List the cleaning of the corpora that need no model, but for a study's on request."""
        on_request = self.layers.studies_on_request
        names = [
            name
            for name, corpus in sorted(self.catalogue.corpora.items())
            if corpus.role == "train" and self.catalogue.owners[name] not in on_request
            if not needs_training(self.corpora.imported(name))
        ]
        corpora, labels = list(map(self.cleaned, names)), [{"corpus": name} for name in names]
        return self.store.add("cleaning", ListCleaningSpec(corpora=corpora, labels=labels))

    def _plan_everything_named(self) -> None:
        tags = {
            self.catalogue.origin(n).corpus
            for n, c in self.catalogue.corpora.items()
            if c.role == "train"
        }
        for name, corpus in self.catalogue.corpora.items():
            self.corpora.with_sections(name)
            if corpus.tag and self.catalogue.owners[name] == USER:
                require_known("corpus tag", corpus.tag, tags, f"corpora.{name}.tag")
        for system in self.config.named.values():
            if isinstance(system, OutsideSystem):
                self.evaluations.outputs(system)
            elif isinstance(system, Ensemble):
                self.models.members(system)
                for dev in system.members[0].dev:
                    self.models.input_tagging(system, dev)
            else:
                self.models.model(system)
                if system.retrievers.decoding:
                    self.retrieval.index(system, system.retrievers.decoding)
                    self.evaluations.baseline_of(system)
        for winner in self.variants.contests:
            if not self.systems.lacks(winner):
                self.winners.choice(winner)

    def _twins(self, layout: TableLayout) -> list[str]:
        names = defaultdict(set)
        for evaluation in layout.evaluations:
            system = self.trained.get(evaluation.system.name)
            if system:
                model = self.models.model(system).key
                # A language model is primed without training.
                untrained_priming = None if system.is_trained_here else system.priming
                names[model, system.decode, untrained_priming].add(system.name)
        return [
            f"{' and '.join(sorted(twins))} have the same data and settings, so they are one model"
            for twins in names.values()
            # A sweep's grid often holds its system's own values.
            if len(twins) > 1 and not layout.table.sweep
        ]

    def _machine_targets(self, layout: TableLayout) -> list[str]:
        """Where `forward` and the direction of training disagree. A study may mean that."""
        systems = dict.fromkeys(
            ancestor
            for evaluation in layout.evaluations
            for ancestor in evaluation.system.lineage()
            if self.systems.owners[ancestor.name] == USER
        )
        return [
            f"{system.name} has the machine's side of '{name}' as its "
            f"{'source, so remove' if recipe.forward else 'target. If that is meant, add'} "
            f"`forward: true`"
            for system in systems
            for name in system.train
            if (recipe := self.catalogue[name].translate)
            and recipe.forward != (self.systems.get(recipe.system, name).langs == system.langs)
        ]


def needs_training(artefact: Artefact[Spec]) -> bool:
    return any(isinstance(source.spec, ModelSpec) for source in with_upstream([artefact]))
