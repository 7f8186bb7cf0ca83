"""Planning a datastore's index, its search, and what a job needs to prime with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from mtadapt.config.schema.retrieval import PrimeSettings
from mtadapt.config.systems.retrievers import PrimingRetriever, Retriever
from mtadapt.config.systems.system import System
from mtadapt.encoding.tags import Origin, Tagging
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.vocabularies import VocabularyPlanner
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import EncodeSpec
from mtadapt.stages.kinds import CorpusInput, ModelInput
from mtadapt.stages.retrieval import (
    EmbedSentencesSpec,
    EmbedSpec,
    IndexShardSpec,
    IndexWordsSpec,
    MatchWordsSpec,
    MergeNeighboursSpec,
    SearchSpec,
)
from mtadapt.store.artefacts import Artefact

Shards = list[Artefact[IndexShardSpec]]
Neighbours = Artefact[MergeNeighboursSpec]
Texts = Mapping[str, CorpusInput]


@dataclass
class RetrievalPlanner(Planner):
    pretrained: PretrainedPlanner
    corpora: CorpusPlanner
    vocabularies: VocabularyPlanner
    model_of: Callable[[System], ModelInput]

    def datastore(self, system: System, retriever: Retriever) -> list[Artefact[EncodeSpec]]:
        return self.vocabularies.encoded(self.texts(system, retriever), system)

    def taggings(self, system: System, retriever: Retriever) -> list[Tagging]:
        origins = map(self.catalogue.origin, self.texts(system, retriever))
        return list(map(system.datastore_tagging, origins))

    def priming(
        self, system: System, retriever: PrimingRetriever, min_sim: float | None
    ) -> PrimeSettings:
        taggings, m = self.taggings(system, retriever), retriever.settings.m
        return PrimeSettings(langs=system.langs, taggings=taggings, m=m, min_sim=min_sim)

    def index(self, system: System, retriever: Retriever) -> Shards:
        return self._indexed(system, retriever, self.texts(system, retriever), system.langs)

    def of_pairs(self, system: System, retriever: Retriever, texts: Texts) -> Neighbours:
        """The neighbours of training text, which the index often holds already."""
        queries = self._indexed(system, retriever, texts, system.langs)
        return self._search(f"{system.name}_train", system, retriever, queries)

    def of_sources(self, system: System, retriever: Retriever, corpus: str) -> Neighbours:
        """The neighbours of text to translate. Its other side is never opened."""
        texts = {corpus: self.corpora.with_sections(corpus)}
        queries = self._indexed(system, retriever, texts, system.langs[:1])
        return self._search(f"{system.name}_{corpus}", system, retriever, queries)

    def texts(self, system: System, retriever: Retriever) -> Texts:
        names = self.catalogue.expand(retriever.datastore, retriever.where)
        texts = self.corpora.training_text(names, system.langs, system.scope, retriever.where)
        return dict(zip(names, texts, strict=True))

    def _search(
        self, name: str, system: System, retriever: Retriever, queries: Shards
    ) -> Neighbours:
        searches, k, method = [], retriever.k, retriever.word_method
        for shard in self.index(system, retriever):
            spec = (
                MatchWordsSpec(shard=shard, queries=queries, k=k, method=method)
                if method
                else SearchSpec(shard=shard, queries=queries, k=k)
            )
            searches.append(self.add(f"{name}_in_{shard.name}"[:200], spec))
        return self.add(name, MergeNeighboursSpec(searches=searches))

    def _indexed(
        self, system: System, retriever: Retriever, texts: Texts, langs: Sequence[str]
    ) -> Shards:
        kind = self._kind_of_shard(system, retriever)
        most, shards = self.layers.resources.shard_keys, []
        for name, text in texts.items():
            count = ceil((self.corpora.most_lines(name) or 1) / most)
            spec = kind(corpus=text, langs=langs, shards=count, corpus_name=name, most_lines=most)
            shards += self.add_shards(name, spec)
        return shards

    def _kind_of_shard(self, system: System, retriever: Retriever) -> Callable[..., IndexShardSpec]:
        if retriever.word_method:
            return IndexWordsSpec
        if not retriever.encoder:
            where = f"systems.{system.name}, under `retriever`"
            files = self.pretrained.fetched(retriever.method, where, embeds_sentences=True)
            return partial(EmbedSentencesSpec, files=files)
        where = f"systems.{system.name}, under `encoder`"
        encoder = self.systems.trained(retriever.encoder, where)
        if not encoder.declaration.has_encoder:
            raise UserError(
                f"{where}: '{encoder.name}' has no encoder to compare sentences with. "
                "Name another system, or give `retriever: fuzzy`."
            )
        if encoder.langs[0] != system.langs[0]:
            raise UserError(
                f"{where}: '{encoder.name}' reads {encoder.langs[0]}, not {system.langs[0]}. "
                "Name a system with the same source language."
            )
        # Every text gets the same tags, so that only its words tell.
        tags = tuple(encoder.input_tagging(Origin("in", "")).slots("US"))
        return partial(EmbedSpec, model=self.model_of(encoder), tags=tags)
