"""Planning what a system trains on: tagged corpora, primed ones, or a text's neighbours."""

from dataclasses import asdict

from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.retrieval import RetrievalPlanner
from mtadapt.plan.system import System
from mtadapt.plan.vocabularies import VocabularyPlanner
from mtadapt.store.artefacts import Artefact, Store


class MixturePlanner:
    def __init__(
        self,
        catalogue: Catalogue,
        corpora: CorpusPlanner,
        vocabularies: VocabularyPlanner,
        retrieval: RetrievalPlanner,
        store: Store,
    ) -> None:
        self._catalogue = catalogue
        self._corpora = corpora
        self._vocabularies = vocabularies
        self._retrieval = retrieval
        self._store = store

    def mixture(self, system: System) -> Artefact:
        if system.adapt:
            return self._neighbours_of_text(system)
        # A pair that two corpora share stays with the first, so real in-domain text leads.
        parts = sorted(
            zip(system.train, system.origins, self._corpora.text_of(system), strict=True),
            key=lambda part: (part[1].back_translated, part[1].domain != "in"),
        )
        encoded = [self._vocabularies.encoded(name, text, system) for name, _, text in parts]
        taggings = [asdict(system.tags.tagging(origin)) for _, origin, _ in parts]
        weights = [system.weights.get(name, 1) for name, _, _ in parts]
        settings = {
            "langs": system.langs,
            "taggings": taggings,
            "weights": None if set(weights) == {1} else list(map(float, weights)),
        }
        plain = self._store.add("tag", system.name, settings, {"parts": encoded})
        if system.priming:
            return self._primed(system, plain, {name: text for name, _, text in parts})
        return plain

    def _primed(self, system: System, plain: Artefact, texts: dict[str, Artefact]) -> Artefact:
        lookup = system.lookups.priming
        assert lookup and system.priming
        stored = self._retrieval.stored(system, lookup)
        settings = {
            "langs": system.langs,
            "taggings": stored.taggings,
            "m": system.priming.m,
            "min_sim": system.priming.train_min_sim,
        }
        found = self._retrieval.of_pairs(system, lookup, texts)
        inputs = {"mixture": [plain], "store": stored.parts, "neighbours": [found]}
        return self._store.add("prime", system.name, settings, inputs)

    def _neighbours_of_text(self, system: System) -> Artefact:
        lookup = system.lookups.adapting
        assert lookup and system.adapt
        stored = self._retrieval.stored(system, lookup)
        settings = {
            "langs": system.langs,
            "taggings": stored.taggings,
            "min_sim": system.adapt.min_sim,
            "ring": system.priming is not None,
        }
        found = self._retrieval.of_sources(system, lookup, self._text_to_adapt_to(system))
        inputs = {"store": stored.parts, "neighbours": [found]}
        return self._store.add("adapt", system.name, settings, inputs)

    def _text_to_adapt_to(self, system: System) -> str:
        assert system.adapt and system.adapt.to
        where, direction = f"systems.{system.name}.adapt.to", "-".join(system.langs)
        names = [
            name
            for name in self._catalogue.expand([system.adapt.to], where)
            if self._catalogue[name].direction in (None, direction)
        ]
        if len(names) != 1:
            raise UserError(f"{where}: name one corpus for {direction}.")
        self._corpora.require_langs(names[0], [system.langs[0]], where)
        return names[0]
