"""Planning index shards, their search, and what a job needs to prime with."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from math import ceil
from typing import NamedTuple

from mtadapt.encoding.tags import Origin
from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.layers import Layers
from mtadapt.plan.lookups import Lookup
from mtadapt.plan.system import System
from mtadapt.plan.systems import Systems
from mtadapt.plan.vocabularies import VocabularyPlanner
from mtadapt.store.artefacts import Artefact, Store
from mtadapt.store.files import Json


class Stored(NamedTuple):
    """A store as a system reads it."""

    parts: list[Artefact]
    taggings: list[Json]


class RetrievalPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        systems: Systems,
        corpora: CorpusPlanner,
        vocabularies: VocabularyPlanner,
        store: Store,
        model_of: Callable[[System], Artefact],
    ) -> None:
        self._shard_keys = layers.resources.shard_keys
        self._catalogue = catalogue
        self._systems = systems
        self._corpora = corpora
        self._vocabularies = vocabularies
        self._store = store
        self._model_of = model_of

    def stored(self, system: System, lookup: Lookup) -> Stored:
        texts = self._texts(system, lookup)
        return Stored(
            [self._vocabularies.encoded(name, text, system) for name, text in texts.items()],
            [asdict(system.store_tagging(self._catalogue.origin(name))) for name in texts],
        )

    def index(self, system: System, lookup: Lookup) -> list[Artefact]:
        return self._shards(system, lookup, self._texts(system, lookup), list(system.langs))

    def of_pairs(self, system: System, lookup: Lookup, texts: Mapping[str, Artefact]) -> Artefact:
        """The neighbours of training text, whose keys the store's shards often are."""
        queries = self._shards(system, lookup, texts, list(system.langs))
        return self._neighbours(f"{system.name}_train", system, lookup, queries)

    def of_sources(self, system: System, lookup: Lookup, corpus: str) -> Artefact:
        """The neighbours of text to translate. Its other side is never opened."""
        texts = {corpus: self._corpora.whole(corpus)}
        queries = self._shards(system, lookup, texts, [system.langs[0]])
        return self._neighbours(f"{system.name}_{corpus}", system, lookup, queries)

    def _texts(self, system: System, lookup: Lookup) -> dict[str, Artefact]:
        names = self._catalogue.expand(lookup.store, lookup.where)
        texts = self._corpora.training_text(names, list(system.langs), system.scope, lookup.where)
        return dict(zip(names, texts, strict=True))

    def _neighbours(
        self, name: str, system: System, lookup: Lookup, queries: list[Artefact]
    ) -> Artefact:
        searches = [
            self._store.add(
                "search",
                f"{name}_in_{shard.context['name']}"[:200],
                {"k": lookup.k},
                {"shard": [shard], "queries": queries},
            )
            for shard in self.index(system, lookup)
        ]
        return self._store.add("neighbours", name, {}, {"searches": searches})

    def _shards(
        self, system: System, lookup: Lookup, texts: Mapping[str, Artefact], langs: list[str]
    ) -> list[Artefact]:
        encoder = self._encoder(system, lookup)
        # Every text gets the same tags, so that only its words tell.
        tags = encoder.input_tagging(Origin("in", "")).slots("US")
        shards = []
        for name, text in texts.items():
            count = ceil((self._corpora.most_lines(name) or 1) / self._shard_keys)
            shards += [
                self._store.add(
                    "embed",
                    f"{name}_{n}",
                    {"langs": langs, "tags": tags, "shard": n, "shards": count},
                    {"corpus": [text], "model": [self._model_of(encoder)]},
                    corpus=name,
                    shard_keys=self._shard_keys,
                )
                for n in range(count)
            ]
        return shards

    def _encoder(self, system: System, lookup: Lookup) -> System:
        where = f"systems.{system.name}, under `encoder`"
        encoder = self._systems.trained(lookup.encoder, where)
        if encoder.langs[0] != system.langs[0]:
            raise UserError(
                f"{where}: '{encoder.name}' reads {encoder.langs[0]}, not {system.langs[0]}. "
                "Name a system with the same source language."
            )
        return encoder
