"""Planning models, and the examples that each is trained on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.config.schema.retrieval import USUAL_K
from mtadapt.config.systems.retrievers import AdaptingRetriever, PrimingRetriever
from mtadapt.config.systems.system import OutsideCheckpoint, System, TrainedHere, Translating
from mtadapt.encoding.tags import Origin, Tagging
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.corpora.vocabularies import VocabularyPlanner
from mtadapt.plan.models.endpoints import described_endpoint
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.models.retrieval import RetrievalPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import ImportVocabularySpec, SpellSpec, TagSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput, ModelInput, ModelSpec
from mtadapt.stages.models import (
    ImportModelSpec,
    ImportPretrainedSpec,
    MeasureSpec,
    ShrinkSpec,
    TrainSpec,
)
from mtadapt.stages.retrieval import AdaptSpec, PrimeSpec
from mtadapt.stages.sweeps import ChooseWinnerSpec, TakeModelSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec


@dataclass
class ModelPlanner(Planner):
    sources: SourcePlanner
    pretrained: PretrainedPlanner
    corpora: CorpusPlanner
    vocabularies: VocabularyPlanner
    retrieval: RetrievalPlanner
    choice_of: Callable[[str], Artefact[ChooseWinnerSpec]]
    _by_system: dict[str, ModelInput] = field(default_factory=dict)

    def model(self, system: System) -> ModelInput:
        """Plan a system's model, be it trained, imported or a sweep's winner."""
        if system.name not in self._by_system:
            self._by_system[system.name] = self.add(system.name, self._spec(system))
        return self._by_system[system.name]

    def members(self, system: Translating) -> list[ModelInput]:
        """The models that decode together, which is one unless the system is an ensemble."""
        first, *others = system.members
        of = self.vocabularies.of
        for other in others:
            if of(other.shaped_by) is not of(first.shaped_by):
                same = "pretrained parent" if first.lineage()[0].pretrained else "`vocabulary:`"
                if first.shaped_by.student or other.shaped_by.student:
                    same = "parent, `student` and corpora"
                raise UserError(
                    f"systems.{system.name}.members: '{first.name}' and '{other.name}' have "
                    f"different vocabularies. Give both the same {same}."
                )
        return [self.model(member) for member in system.members]

    def measured(self, system: System) -> Artefact[Spec]:
        if system.shaped_by.student:
            return self._start_of(system.shaped_by)
        if system.architecture is None:
            return self.model(system.lineage()[0])
        spec = MeasureSpec(
            vocabulary=self.vocabularies.of(system),
            langs=system.langs,
            family=system.family,
            architecture=system.architecture,
            options=system.training.fairseq_options,
        )
        return self.add(system.name, spec)

    def mixture(self, system: System) -> MixtureInput:
        if self.config.is_winner(system.name):
            return self.mixture(self.config.candidates(system.name)[0])
        spec = self.model(system).spec
        if not isinstance(spec, TrainSpec):
            raise UserError(
                f"'{system.name}' was trained elsewhere, so its training data is unknown."
            )
        return spec.mixture

    def spelt(self, system: System) -> Artefact[SpellSpec]:
        mixture, vocabulary = self.mixture(system), self.vocabularies.of(system)
        spec = SpellSpec(
            mixture=mixture, vocabulary=vocabulary, langs=system.langs, tags=system.tags.names
        )
        return self.add(system.name, spec)

    def input_tagging(self, system: Translating, corpus: str) -> Tagging:
        return system.input_tagging(self.catalogue.origin(corpus))

    def are_alike(self, winner: str) -> bool:
        """Tell whether all that can be built on one of a sweep's candidates fits the others."""
        first, *others = (
            (self.vocabularies.of(system), system.architecture, system.tags, system.train)
            for system in self.config.candidates(winner)
        )
        return all(other == first for other in others)

    def _spec(self, system: System) -> ModelSpec:
        if self.config.is_winner(system.name):
            return self._take_winner(system)
        match system.origin:
            case TrainedHere():
                return self._train(system)
            case OutsideCheckpoint() as checkpoint:
                return self._import(system, checkpoint)
            case Endpoint():
                return described_endpoint(system)
            case PretrainedRecipe():
                return ImportPretrainedSpec(
                    files=self.pretrained.files(system),
                    vocabulary=self.vocabularies.of(system),
                    langs=system.langs,
                    family=system.family,
                )

    def _take_winner(self, winner: System) -> TakeModelSpec:
        """What builds on it is planned before the choice, and so must fit every candidate."""
        if not self.are_alike(winner.name):
            where = self.config.variants.contests[winner.name].where
            raise UserError(
                f"{where}: its systems differ in their corpora, vocabulary, architecture or tags, "
                f"so nothing can be built on '{winner.name}'. Name the winning row's system."
            )
        return TakeModelSpec(
            choice=self.choice_of(winner.name),
            candidates=list(map(self.model, self.config.candidates(winner.name))),
            langs=winner.langs,
            family=winner.family,
        )

    def _import(self, system: System, checkpoint: OutsideCheckpoint) -> ImportModelSpec:
        where, vocabulary = f"systems.{system.name}", self.vocabularies.of(system)
        if not isinstance(vocabulary.spec, ImportVocabularySpec):
            raise UserError(
                f"{where}.vocabulary: '{system.vocabulary}' is learnt here. "
                "Name one that has the checkpoint's own `dictionary`."
            )
        return ImportModelSpec(
            checkpoint=self.sources.file(checkpoint.path, f"{where}.checkpoint"),
            vocabulary=vocabulary,
            langs=system.langs,
            family=system.family,
            trusted=checkpoint.trusted,
        )

    def _train(self, system: System) -> TrainSpec:
        where = f"systems.{system.name}.dev"
        for name in system.dev:
            self.corpora.require_langs(name, system.langs, where)
            role = self.catalogue[name].role
            if role != "dev":
                raise UserError(f"{where}: '{name}' has `role: {role}`. Name one with `role: dev`.")
        resources, retriever = self.layers.resources, system.retrievers.priming
        priming = system.priming
        if retriever:
            # Training reads `m` neighbours, so the config's `k` is no part of its key.
            retriever = replace(retriever, k=max(retriever.settings.m, USUAL_K))
        share = (
            priming.share if priming and priming.batch_by == "pairs" and not system.adapt else None
        )
        # A model that is to see no poor neighbour is validated with none.
        min_sim = priming.train_min_sim if priming and share not in (None, "both") else None
        is_tuned = system.parent is not None and not system.adapt
        return TrainSpec(
            mixture=self._examples(system, retriever),
            vocabulary=self.vocabularies.of(system),
            dev=list(map(self.corpora.with_sections, system.dev)),
            parent=self._start_of(system).file("model.pt") if system.parent else None,
            datastore=self.retrieval.datastore(system, retriever) if retriever else [],
            neighbours=[
                self.retrieval.of_sources(system, retriever, d) for d in system.dev if retriever
            ],
            langs=system.langs,
            family=system.family,
            family_version=system.declaration.version,
            architecture=system.architecture,
            training=system.training,
            tags=system.tags,
            dev_taggings=[self.input_tagging(system, name) for name in system.dev],
            priming=self.retrieval.priming(system, retriever, min_sim) if retriever else None,
            primed_share=share,
            epoch_parts=self._epoch_parts(system),
            must_beat_parent=is_tuned and system.declaration.must_beat_parent,
            data=self.layers.user.data,
            budget=self.layers.user.budget,
            has_unasked_budget=self.config.has_unasked_budget,
            mixed_precision=resources.mixed_precision,
            fast_path=resources.fast_path,
            cpu_workers=resources.cpu_workers,
            save_every_minutes=resources.save_every_minutes,
        )

    def _start_of(self, child: System) -> ModelInput:
        """Plan the model that a child's training starts from."""
        assert child.parent
        if not child.student:
            return self.model(child.parent)
        spec = ShrinkSpec(
            parent=self.model(child.parent),
            vocabulary=self.vocabularies.cut(child),
            decoder_layers=child.student.decoder_layers,
            encoder_layers=child.student.encoder_layers,
            langs=child.langs,
            family=child.family,
        )
        return self.add(child.name, spec)

    def _examples(self, system: System, priming: PrimingRetriever | None) -> MixtureInput:
        """Plan a system's training examples, primed with this retriever's neighbours."""
        if system.retrievers.adapting:
            return self.add(system.name, self._adapted(system, system.retrievers.adapting))
        parts = self._parts(system)
        texts = {name: text for name, _, text in parts}
        weights = [system.weights.get(name, 1.0) for name in texts]
        spec = TagSpec(
            parts=self.vocabularies.encoded(texts, system),
            langs=system.langs,
            taggings=[system.tags.tagging(origin) for _, origin, _ in parts],
            weights=None if set(weights) == {1} else weights,
        )
        plain = self.add(system.name, spec)
        if not priming:
            return plain
        primed = PrimeSpec(
            mixture=plain,
            datastore=self.retrieval.datastore(system, priming),
            neighbours=self.retrieval.of_pairs(system, priming, texts),
            may_never_prime=system.decode.min_sim == "auto",
            **dict(self.retrieval.priming(system, priming, priming.settings.train_min_sim)),
        )
        return self.add(system.name, primed)

    def _epoch_parts(self, system: System) -> list[int] | None:
        """None where `epochs_of` changes nothing, so that it changes no key either."""
        if not system.training.max_epochs or system.adapt or system.epochs_of in ([], system.train):
            return None
        return [n for n, (name, _, _) in enumerate(self._parts(system)) if name in system.epochs_of]

    def _parts(self, system: System) -> list[tuple[str, Origin, CorpusInput]]:
        """A pair that two corpora share stays with the first, so real in-domain text leads."""
        return sorted(
            zip(system.train, system.origins, self.corpora.text_of(system), strict=True),
            key=lambda part: (part[1].back_translated, part[1].domain != "in"),
        )

    def _adapted(self, system: System, retriever: AdaptingRetriever) -> AdaptSpec:
        datastore = self.retrieval.datastore(system, retriever)
        where, direction = f"systems.{system.name}.adapt.to", "-".join(system.langs)
        named = self.catalogue.expand([retriever.to], where)
        names = [name for name in named if self.catalogue[name].direction in (None, direction)]
        if len(names) != 1:
            raise UserError(f"{where}: name one corpus for {direction}.")
        self.corpora.require_langs(names[0], system.langs[:1], where)
        return AdaptSpec(
            datastore=datastore,
            neighbours=self.retrieval.of_sources(system, retriever, names[0]),
            langs=system.langs,
            taggings=self.retrieval.taggings(system, retriever),
            min_sim=retriever.settings.min_sim,
            ring=system.priming is not None,
        )
