"""Planning models: vocabulary, tagged data, training, and back-translation by the result."""

from dataclasses import asdict

from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.layers import Layers
from mtadapt.plan.schema.base import overlay
from mtadapt.plan.schema.corpora import Translate
from mtadapt.plan.schema.systems import Subwords, Vocabulary
from mtadapt.plan.systems import System, Systems
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


class ModelPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        systems: Systems,
        corpora: CorpusPlanner,
        store: Store,
    ) -> None:
        self._layers = layers
        self._resources = layers.resources
        self._catalogue = catalogue
        self._systems = systems
        self._corpora = corpora
        self._store = store
        self._models: dict[str, Artefact] = {}

    def model(self, system: System) -> Artefact:
        if system.name not in self._models:
            self._models[system.name] = self._train(system)
        return self._models[system.name]

    def mixture(self, system: System) -> Artefact:
        return self.model(system).input("mixture")

    def spelt(self, system: System) -> Artefact:
        inputs = {"mixture": [self.mixture(system)], "vocabulary": [self._vocabulary_of(system)]}
        settings = {"langs": system.langs, "tags": system.tags.names}
        return self._store.add("spell", system.name, settings, inputs)

    def cleaned_text(self, system: System) -> list[Artefact]:
        """One for each corpus of `system.train`."""
        where = f"systems.{system.name}.train"
        return self._corpora.training_text(system.train, list(system.langs), system.scope, where)

    def input_tagging(self, system: System, corpus: str) -> Json:
        return asdict(system.input_tagging(self._catalogue.origin(corpus)))

    def vocabulary(self, name: str, where: str) -> Artefact:
        stated = {
            owner: layer.vocabularies[name].stated()
            for owner, layer in self._layers.by_owner()
            if name in layer.vocabularies
        }
        if not stated:
            raise UserError(f"{where}: {unknown('vocabulary', name, self.vocabulary_names())}")
        users = self._layers.user.vocabularies.get(name, Vocabulary()).stated()
        recipe = Vocabulary(**overlay(*stated.values(), self._subwords(), users))
        scope = self._catalogue.scope(next(iter(stated)))
        where = f"vocabularies.{name}.learn_from"
        corpora = self._corpora.training_text(recipe.learn_from, [], scope, where)
        settings = recipe.model_dump(exclude={"learn_from"})
        return self._store.add("vocabulary", name, settings, {"corpora": corpora})

    def vocabulary_names(self) -> set[str]:
        return {name for _, layer in self._layers.by_owner() for name in layer.vocabularies}

    def back_translation(self, name: str, recipe: Translate) -> Artefact:
        where = f"corpora.{name}.translate"
        system = self._systems.trained(recipe.system, f"{where}.with")
        real, synthetic = system.langs
        scope = self._catalogue.scope(self._catalogue.owners[name])
        gathered = self._store.add(
            "gather",
            name,
            {"lang": real},
            {
                "corpora": self._corpora.training_text(
                    recipe.corpora, [real], scope, f"{where}.from"
                ),
                "parallel": [
                    text
                    for stage in system.lineage()
                    for text, origin in zip(self.cleaned_text(stage), stage.origins, strict=True)
                    if not origin.back_translated
                ],
            },
        )
        count = recipe.shards or self._resources.shards
        settings = {
            "langs": [synthetic, real],
            "tagging": self.input_tagging(system, name),
            "search": recipe.decode.model_dump(),
            "shards": count,
        }
        inputs = {"corpus": [gathered], "model": [self.model(system)]}
        shards = [
            self._store.add("backtranslate", f"{name}_{n}", {**settings, "shard": n}, inputs)
            for n in range(count)
        ]
        return self._store.add("merge", name, {}, {"shards": shards})

    def _subwords(self) -> Json:
        return overlay(self._layers.budget.subwords.stated(), self._layers.user.subwords.stated())

    def _vocabulary_of(self, system: System) -> Artefact:
        first = system.lineage()[0]
        if first.vocabulary:
            return self.vocabulary(first.vocabulary, f"systems.{first.name}.vocabulary")
        settings = Subwords(**self._subwords()).model_dump()
        return self._store.add(
            "vocabulary", first.name, settings, {"corpora": self.cleaned_text(first)}
        )

    def _mixture(self, system: System, vocabulary: Artefact) -> Artefact:
        # A pair that two corpora share stays with the first, so real in-domain text leads.
        parts = sorted(
            zip(system.train, system.origins, self.cleaned_text(system), strict=True),
            key=lambda part: (part[1].back_translated, part[1].domain != "in"),
        )
        encoded = [
            self._store.add("encode", name, {}, {"corpus": [text], "vocabulary": [vocabulary]})
            for name, _, text in parts
        ]
        taggings = [asdict(system.tags.tagging(origin)) for _, origin, _ in parts]
        settings = {"langs": system.langs, "taggings": taggings}
        return self._store.add("tag", system.name, settings, {"parts": encoded})

    def _train(self, system: System) -> Artefact:
        where = f"systems.{system.name}.dev"
        for name in system.dev:
            self._corpora.require_langs(name, list(system.langs), where)
            if (role := self._catalogue[name].role) != "dev":
                raise UserError(f"{where}: '{name}' has `role: {role}`. Name one with `role: dev`.")
        vocabulary = self._vocabulary_of(system)
        inputs: dict[str, list[Input]] = {
            "mixture": [self._mixture(system, vocabulary)],
            "vocabulary": [vocabulary],
            "dev": [self._corpora.whole(name) for name in system.dev],
            "parent": [self.model(system.parent).file("model.pt")] if system.parent else [],
        }
        training = system.training.model_dump()
        if not system.parent:
            # It has no effect here, so it must not change the key.
            training["optimizer"] = "continue"
        settings = {
            "langs": system.langs,
            "architecture": system.architecture.model_dump(),
            "training": training,
            "tags": asdict(system.tags),
            "dev_taggings": [self.input_tagging(system, name) for name in system.dev],
        }
        return self._store.add(
            "train",
            system.name,
            settings,
            inputs,
            data=self._layers.user.data,
            budget=self._layers.user.budget,
            mixed_precision=self._resources.mixed_precision,
            cpu_workers=self._resources.cpu_workers,
            save_every_minutes=self._resources.save_every_minutes,
        )
