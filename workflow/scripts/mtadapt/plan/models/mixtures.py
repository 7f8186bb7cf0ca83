"""Planning what a system trains on: tagged corpora, primed ones, or a text's neighbours."""

from mtadapt.config.systems.system import System
from mtadapt.encoding.tags import Origin
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import TagSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput
from mtadapt.stages.retrieval import AdaptSpec, PrimeSpec


class MixturePlanner(Planner):
    def mixture(self, system: System) -> MixtureInput:
        if system.adapt:
            return self.add(system.name, self._neighbours_of_text(system))
        parts = self._parts(system)
        texts = {name: text for name, _, text in parts}
        weights = [system.weights.get(name, 1.0) for name in texts]
        spec = TagSpec(
            parts=self.plan.vocabularies.encoded(texts, system),
            langs=system.langs,
            taggings=[system.tags.tagging(origin) for _, origin, _ in parts],
            weights=None if set(weights) == {1} else weights,
        )
        plain = self.add(system.name, spec)
        return (
            self.add(system.name, self._primed(system, plain, texts)) if system.priming else plain
        )

    def epoch_parts(self, system: System) -> list[int] | None:
        """None where `epochs_of` changes nothing, so that it changes no key either."""
        if not system.training.max_epochs or system.adapt or system.epochs_of in ([], system.train):
            return None
        return [n for n, (name, _, _) in enumerate(self._parts(system)) if name in system.epochs_of]

    def _parts(self, system: System) -> list[tuple[str, Origin, CorpusInput]]:
        """A pair that two corpora share stays with the first, so real in-domain text leads."""
        return sorted(
            zip(system.train, system.origins, self.plan.corpora.text_of(system), strict=True),
            key=lambda part: (part[1].back_translated, part[1].domain != "in"),
        )

    def _primed(
        self, system: System, plain: MixtureInput, texts: dict[str, CorpusInput]
    ) -> PrimeSpec:
        retrieval, retriever = self.plan.retrieval, system.retrievers.priming
        assert retriever and system.priming
        return PrimeSpec(
            mixture=plain,
            datastore=retrieval.datastore(system, retriever),
            neighbours=retrieval.of_pairs(system, retriever, texts),
            langs=system.langs,
            taggings=retrieval.taggings(system, retriever),
            m=system.priming.m,
            min_sim=system.priming.train_min_sim,
            may_never_prime=system.decode.min_sim == "auto",
        )

    def _neighbours_of_text(self, system: System) -> AdaptSpec:
        retrieval, retriever = self.plan.retrieval, system.retrievers.adapting
        assert retriever and system.adapt and system.adapt.to
        datastore = retrieval.datastore(system, retriever)
        where, direction = f"systems.{system.name}.adapt.to", "-".join(system.langs)
        named = self.catalogue.expand([system.adapt.to], where)
        names = [name for name in named if self.catalogue[name].direction in (None, direction)]
        if len(names) != 1:
            raise UserError(f"{where}: name one corpus for {direction}.")
        self.plan.corpora.require_langs(names[0], system.langs[:1], where)
        return AdaptSpec(
            datastore=datastore,
            neighbours=retrieval.of_sources(system, retriever, names[0]),
            langs=system.langs,
            taggings=retrieval.taggings(system, retriever),
            min_sim=system.adapt.min_sim,
            ring=system.priming is not None,
        )
