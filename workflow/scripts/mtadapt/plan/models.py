"""Planning the training of models."""

from dataclasses import asdict

from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.layers import Layers
from mtadapt.plan.lookups import Lookup
from mtadapt.plan.mixtures import MixturePlanner
from mtadapt.plan.retrieval import RetrievalPlanner
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.system import Decoder, System
from mtadapt.plan.systems import Systems
from mtadapt.plan.vocabularies import VocabularyPlanner
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


class ModelPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        systems: Systems,
        sources: SourcePlanner,
        corpora: CorpusPlanner,
        store: Store,
    ) -> None:
        self._layers = layers
        self._resources = layers.resources
        self.fast_path = layers.resources.fast_path
        self._catalogue = catalogue
        self._sources = sources
        self._corpora = corpora
        self._store = store
        self._models: dict[str, Artefact] = {}
        self.vocabularies = VocabularyPlanner(layers, catalogue, sources, corpora, store)
        self.retrieval = RetrievalPlanner(
            layers, catalogue, systems, corpora, self.vocabularies, store, self.model
        )
        self._mixtures = MixturePlanner(
            catalogue, corpora, self.vocabularies, self.retrieval, store
        )

    def model(self, system: System) -> Artefact:
        if system.name not in self._models:
            self._models[system.name] = (self._import if system.checkpoint else self._train)(system)
        return self._models[system.name]

    def members(self, system: Decoder) -> list[Input]:
        """The models that decode together, which is one unless the system is an ensemble."""
        first, *others = system.members
        for other in others:
            if self.vocabularies.of(other) is not self.vocabularies.of(first):
                raise UserError(
                    f"systems.{system.name}.members: '{first.name}' and '{other.name}' have "
                    "different vocabularies. Give both the same `vocabulary:`."
                )
        return [self.model(member) for member in system.members]

    def measured(self, system: System) -> Artefact:
        if system.architecture is None:
            return self.model(system.lineage()[0])
        settings = {
            "langs": system.langs,
            "architecture": system.architecture.in_effect(),
            "fairseq": system.training.fairseq_options or None,
        }
        inputs = {"vocabulary": [self.vocabularies.of(system)]}
        return self._store.add("measure", system.name, settings, inputs)

    def mixture(self, system: System) -> Artefact:
        if system.checkpoint:
            raise UserError(f"'{system.name}' is a checkpoint, whose training data is unknown.")
        return self.model(system).input("mixture")

    def spelt(self, system: System) -> Artefact:
        inputs = {"mixture": [self.mixture(system)], "vocabulary": [self.vocabularies.of(system)]}
        settings = {"langs": system.langs, "tags": system.tags.names}
        return self._store.add("spell", system.name, settings, inputs)

    def input_tagging(self, system: Decoder, corpus: str) -> Json:
        return asdict(system.input_tagging(self._catalogue.origin(corpus)))

    def store_tagging(self, system: System, corpus: str) -> Json:
        return asdict(system.store_tagging(self._catalogue.origin(corpus)))

    def priming(
        self, system: System, lookup: Lookup, corpora: list[str], min_sim: float | None = None
    ) -> tuple[Json, dict[str, list[Input]]]:
        """The settings and inputs with which a job primes the lines of these corpora."""
        assert system.priming
        stored = self.retrieval.stored(system, lookup)
        found = [self.retrieval.of_sources(system, lookup, name) for name in corpora]
        settings = {
            "langs": system.langs,
            "taggings": stored.taggings,
            "m": system.priming.m,
            "min_sim": min_sim,
        }
        return settings, {"store": [*stored.parts], "neighbours": [*found]}

    def _import(self, system: System) -> Artefact:
        assert system.checkpoint
        where, vocabulary = f"systems.{system.name}", self.vocabularies.of(system)
        if vocabulary.stage != "import_vocabulary":
            raise UserError(
                f"{where}.vocabulary: '{system.vocabulary}' is learnt here. "
                "Name one that has the checkpoint's own `dictionary`."
            )
        inputs: dict[str, list[Input]] = {
            "checkpoint": [self._sources.file(system.checkpoint, f"{where}.checkpoint")],
            "vocabulary": [vocabulary],
        }
        settings = {"langs": system.langs}
        return self._store.add(
            "import_model", system.name, settings, inputs, trusted=system.trusted
        )

    def _train(self, system: System) -> Artefact:
        where = f"systems.{system.name}.dev"
        for name in system.dev:
            self._corpora.require_langs(name, list(system.langs), where)
            if (role := self._catalogue[name].role) != "dev":
                raise UserError(f"{where}: '{name}' has `role: {role}`. Name one with `role: dev`.")
        inputs: dict[str, list[Input]] = {
            "mixture": [self._mixtures.mixture(system)],
            "vocabulary": [self.vocabularies.of(system)],
            "dev": [self._corpora.whole(name) for name in system.dev],
            "parent": [self.model(system.parent).file("model.pt")] if system.parent else [],
        }
        training = system.training.in_effect()
        if not system.parent:
            # It has no effect here, so it must not change the key.
            training["optimizer"] = "continue"
        elif system.parent.checkpoint:
            training["optimizer"] = "reset"
        if system.adapt:
            # The dev set is of another domain, so it does not choose the checkpoint.
            training |= {
                "max_epochs": system.adapt.epochs,
                "validate_every": training["max_updates"],
            }
        settings: Json = {
            "langs": system.langs,
            "architecture": system.architecture and system.architecture.in_effect(),
            "training": training,
            "tags": asdict(system.tags),
            "dev_taggings": [self.input_tagging(system, name) for name in system.dev],
        }
        if system.lookups.priming:
            settings["priming"], for_dev = self.priming(system, system.lookups.priming, system.dev)
            inputs |= for_dev
        return self._store.add(
            "train",
            system.name,
            settings,
            inputs,
            data=self._layers.user.data,
            budget=self._layers.user.budget,
            mixed_precision=self._resources.mixed_precision,
            fast_path=self.fast_path,
            cpu_workers=self._resources.cpu_workers,
            save_every_minutes=self._resources.save_every_minutes,
        )
