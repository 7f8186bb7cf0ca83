"""Finding primes for text that no job has searched for."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mtadapt.config.schema.retrieval import PrimeSettings, WordMethod
from mtadapt.corpora.corpus import Segment
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.models.bundle import Bundle
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.retrieval.index_shards import Embedder, IndexShard
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.store.files import read_manifest
from mtadapt.store.model_files import FILES
from mtadapt.translator.description import PrimingDescription

Search = Callable[[Sequence[Segment], int], Iterator[neighbours.Hits]]
"""The hits of each shard. Nothing here is scored, so a line's own pair is its best neighbour."""


class Primer:
    def __init__(
        self, priming: PrimingDescription, base: Path, framing: Framing, threads: int
    ) -> None:
        self._m = priming.m
        settings = PrimeSettings(
            langs=framing.langs, taggings=priming.taggings, m=priming.m, min_sim=priming.min_sim
        )
        self._datastore = Datastore([base / part for part in priming.datastore], settings, framing)
        shards = [base / folder for folder in priming.shards]
        self._sizes = [read_manifest(shard / "keys.json")["lines"] for shard in shards]
        if priming.word_method:
            self._search = _by_words(shards, priming.word_method)
        else:
            self._search = _by_embeddings(shards, _embedder(priming, base, threads))

    def primes(self, segments: Sequence[Segment]) -> Iterator[Pair]:
        hits = self._search(segments, self._m)
        return self._datastore.primes(neighbours.across_shards(hits, self._sizes, self._m))


def _by_words(shards: Sequence[Path], method: WordMethod) -> Search:
    # An export has either rapidfuzz or FAISS.
    from mtadapt.retrieval.matching import Matcher  # noqa: PLC0415

    matchers = [Matcher(WordIndex.open(shard), method) for shard in shards]

    def search(segments: Sequence[Segment], k: int) -> Iterator[neighbours.Hits]:
        queries = Lines.of(segments)
        return (matcher.nearest(queries, k, with_twins=True) for matcher in matchers)

    return search


def _by_embeddings(shards: Sequence[Path], embedder: Embedder | SentenceEmbedder) -> Search:
    from mtadapt.retrieval.search import Index  # noqa: PLC0415

    indexes = [Index(IndexShard(shard), on_gpu=False) for shard in shards]

    def search(segments: Sequence[Segment], k: int) -> Iterator[neighbours.Hits]:
        queries = embedder.embed(segments)
        return (index.nearest(queries, k, with_twins=True) for index in indexes)

    return search


def _embedder(priming: PrimingDescription, base: Path, threads: int) -> Embedder | SentenceEmbedder:
    if priming.sentence_model:
        return SentenceEmbedder(base / priming.sentence_model / FILES)
    assert priming.encoder
    bundle = Bundle.open(base / priming.encoder, threads)
    converted, symbols = bundle.converted_encoder, bundle.vocabulary.symbols(bundle.langs).source
    encoder = (
        CTranslate2Encoder(converted, symbols, threads) if converted.exists() else bundle.load()
    )
    return Embedder(encoder, bundle.framing(), priming.encoder_tags)
