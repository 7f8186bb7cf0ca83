"""Planning the training of models."""

from dataclasses import replace
from functools import cached_property

from mtadapt.config.schema.retrieval import USUAL_K
from mtadapt.config.systems.system import System, Translating
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import ImportVocabularySpec, SpellSpec
from mtadapt.stages.kinds import MixtureInput, ModelInput, ModelSpec
from mtadapt.stages.models import ImportModelSpec, ImportPretrainedSpec, MeasureSpec, TrainSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec


class ModelPlanner(Planner):
    @cached_property
    def _by_system(self) -> dict[str, ModelInput]:
        return {}

    def model(self, system: System) -> ModelInput:
        if system.name not in self._by_system:
            self._by_system[system.name] = self.add(system.name, self._spec(system))
        return self._by_system[system.name]

    def members(self, system: Translating) -> list[ModelInput]:
        """The models that decode together, which is one unless the system is an ensemble."""
        first, *others = system.members
        of = self.plan.vocabularies.of
        for other in others:
            if of(other.lineage()[0]) is not of(first.lineage()[0]):
                is_pretrained = first.lineage()[0].pretrained
                raise UserError(
                    f"systems.{system.name}.members: '{first.name}' and '{other.name}' have "
                    "different vocabularies. Give both the same "
                    f"{'pretrained parent' if is_pretrained else '`vocabulary:`'}."
                )
        return [self.model(member) for member in system.members]

    def measured(self, system: System) -> Artefact[Spec]:
        if system.architecture is None:
            return self.model(system.lineage()[0])
        spec = MeasureSpec(
            vocabulary=self.plan.vocabularies.of(system),
            langs=system.langs,
            family=system.family,
            architecture=system.architecture,
            options=system.training.fairseq_options,
        )
        return self.add(system.name, spec)

    def mixture(self, system: System) -> MixtureInput:
        if self.plan.winners.is_winner(system.name):
            return self.mixture(self.plan.winners.candidates(system.name)[0])
        if not isinstance(spec := self.model(system).spec, TrainSpec):
            raise UserError(
                f"'{system.name}' was trained elsewhere, so its training data is unknown."
            )
        return spec.mixture

    def spelt(self, system: System) -> Artefact[SpellSpec]:
        mixture, vocabulary = self.mixture(system), self.plan.vocabularies.of(system)
        spec = SpellSpec(
            mixture=mixture, vocabulary=vocabulary, langs=system.langs, tags=system.tags.names
        )
        return self.add(system.name, spec)

    def input_tagging(self, system: Translating, corpus: str) -> Tagging:
        return system.input_tagging(self.catalogue.origin(corpus))

    def _spec(self, system: System) -> ModelSpec:
        if self.plan.winners.is_winner(system.name):
            return self.plan.winners.model(system)
        if system.pretrained:
            return ImportPretrainedSpec(
                files=self.plan.pretrained.files(system),
                vocabulary=self.plan.vocabularies.of(system),
                langs=system.langs,
                family=system.family,
            )
        if system.checkpoint:
            return self._import(system, system.checkpoint)
        return self._train(system)

    def _import(self, system: System, checkpoint: str) -> ImportModelSpec:
        where, vocabulary = f"systems.{system.name}", self.plan.vocabularies.of(system)
        if not isinstance(vocabulary.spec, ImportVocabularySpec):
            raise UserError(
                f"{where}.vocabulary: '{system.vocabulary}' is learnt here. "
                "Name one that has the checkpoint's own `dictionary`."
            )
        return ImportModelSpec(
            checkpoint=self.plan.sources.file(checkpoint, f"{where}.checkpoint"),
            vocabulary=vocabulary,
            langs=system.langs,
            family=system.family,
            trusted=system.trusted,
        )

    def _train(self, system: System) -> TrainSpec:
        plan, where = self.plan, f"systems.{system.name}.dev"
        for name in system.dev:
            plan.corpora.require_langs(name, system.langs, where)
            if (role := self.catalogue[name].role) != "dev":
                raise UserError(f"{where}: '{name}' has `role: {role}`. Name one with `role: dev`.")
        resources, retriever = self.layers.resources, system.retrievers.priming
        priming = system.priming
        if retriever and priming:
            # Training reads `m` neighbours, so the config's `k` is no part of its key.
            retriever = retriever._replace(k=max(priming.m, USUAL_K))
            system = replace(system, retrievers=replace(system.retrievers, priming=retriever))
        share = (
            priming.share if priming and priming.batch_by == "pairs" and not system.adapt else None
        )
        # A model that is to see no poor neighbour is validated with none.
        min_sim = priming.train_min_sim if priming and share not in (None, "both") else None
        return TrainSpec(
            mixture=plan.mixtures.mixture(system),
            vocabulary=plan.vocabularies.of(system),
            dev=list(map(plan.corpora.with_sections, system.dev)),
            parent=self.model(system.parent).file("model.pt") if system.parent else None,
            datastore=plan.retrieval.datastore(system, retriever) if retriever else [],
            neighbours=[
                plan.retrieval.of_sources(system, retriever, d) for d in system.dev if retriever
            ],
            langs=system.langs,
            family=system.family,
            architecture=system.architecture,
            training=system.training,
            tags=system.tags,
            dev_taggings=[self.input_tagging(system, name) for name in system.dev],
            priming=plan.retrieval.priming(system, retriever, min_sim) if retriever else None,
            primed_share=share,
            epoch_parts=plan.mixtures.epoch_parts(system),
            must_beat_parent=bool(system.lineage()[0].pretrained and not system.adapt),
            data=self.layers.user.data,
            budget=self.layers.user.budget,
            has_unasked_budget=plan.has_unasked_budget,
            mixed_precision=resources.mixed_precision,
            fast_path=resources.fast_path,
            cpu_workers=resources.cpu_workers,
            save_every_minutes=resources.save_every_minutes,
        )
