"""Finding primes for text that no job has searched for."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from mtadapt.config.schema.retrieval import PrimeSettings
from mtadapt.corpora.corpus import Segment
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.models.bundle import Bundle
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.retrieval.index_shards import Embedder, IndexShard
from mtadapt.retrieval.search import Index
from mtadapt.translator.description import PrimingDescription


class Primer:
    def __init__(
        self, priming: PrimingDescription, base: Path, framing: Framing, threads: int
    ) -> None:
        self._m = priming.m
        settings = PrimeSettings(
            langs=framing.langs, taggings=priming.taggings, m=priming.m, min_sim=priming.min_sim
        )
        self._datastore = Datastore([base / part for part in priming.datastore], settings, framing)
        self._shards = [IndexShard(base / folder) for folder in priming.shards]
        # Only the first stays in memory, which so does not grow with the datastore.
        self._first = Index(self._shards[0], on_gpu=False)
        bundle = Bundle.open(base / priming.encoder, threads)
        converted = bundle.converted_encoder
        symbols = bundle.vocabulary.symbols(bundle.langs).source
        encoder = (
            CTranslate2Encoder(converted, symbols, threads) if converted.exists() else bundle.load()
        )
        self._embedder = Embedder(encoder, bundle.framing(), priming.encoder_tags)

    def primes(self, segments: Sequence[Segment]) -> Iterator[Pair]:
        queries = self._embedder.embed(segments)
        others = (
            Index(shard, on_gpu=False).nearest(queries, self._m) for shard in self._shards[1:]
        )
        hits = chain([self._first.nearest(queries, self._m)], others)
        sizes = [shard.lines for shard in self._shards]
        return self._datastore.primes(neighbours.across_shards(hits, sizes, self._m))
