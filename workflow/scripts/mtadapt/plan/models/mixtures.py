"""Planning what a system trains on: tagged corpora, primed ones, or a text's neighbours."""

from dataclasses import dataclass

from mtadapt.config.systems.retrievers import AdaptingRetriever, PrimingRetriever
from mtadapt.config.systems.system import System
from mtadapt.encoding.tags import Origin
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.vocabularies import VocabularyPlanner
from mtadapt.plan.models.retrieval import RetrievalPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import TagSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput
from mtadapt.stages.retrieval import AdaptSpec, PrimeSpec


@dataclass
class MixturePlanner(Planner):
    corpora: CorpusPlanner
    vocabularies: VocabularyPlanner
    retrieval: RetrievalPlanner

    def mixture(self, system: System, priming: PrimingRetriever | None) -> MixtureInput:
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

    def epoch_parts(self, system: System) -> list[int] | None:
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
