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
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.store.files import read_manifest
from mtadapt.store.model_files import FILES
from mtadapt.translator.bilingual_files import Entry
from mtadapt.translator.description import Description, PrimingDescription
from mtadapt.translator.translator import NO_PRIME

Search = Callable[[Sequence[Segment], int], Iterator[neighbours.Hits]]
"""The hits of each shard. Nothing here is scored, so a line's own pair is its best neighbour."""


LEAST_FUZZY_MATCH = 0.6
"""From a memory that comes with the text, unless the system has its own threshold for that."""


class Primer:
    def __init__(
        self,
        description: Description,
        base: Path,
        framing: Framing,
        threads: int,
        entries: Sequence[Entry],
    ) -> None:
        """`entries` are a memory that comes before the system's own datastore."""
        self._priming = priming = description.priming
        self._framing, self._tagging = framing, description.tagging
        self._own = priming and _OwnDatastore(priming, base, framing, threads)
        is_primed = description.is_primed or priming
        self._pairs = [Segment(entry[:2], entry.line) for entry in entries] if is_primed else []
        self._search = self._pairs and _by_words([WordIndex.of([self._pairs])], "fuzzy")
        self._is_fuzzy = bool(priming and priming.word_method == "fuzzy")

    def primes(self, segments: Sequence[Segment]) -> list[Pair]:
        primes, similarities = [NO_PRIME] * len(segments), [0.0] * len(segments)
        if self._own and segments:
            hits = self._own.hits(segments)
            primes = list(self._own.datastore.primes(hits))
            similarities = hits["similarity"][:, 0].tolist() if self._is_fuzzy else similarities
        if self._search and segments:
            least = (self._is_fuzzy and self._priming and self._priming.min_sim) or None
            for number, (nearest,) in enumerate(next(self._search(segments, 1)).tolist()):
                row, similarity = nearest
                if similarity >= max(least or LEAST_FUZZY_MATCH, similarities[number]):
                    pairs = self._framing.pairs([self._pairs[row]], self._tagging)
                    primes[number] = self._framing.prime(pairs)
        return primes


class _OwnDatastore:
    def __init__(
        self, priming: PrimingDescription, base: Path, framing: Framing, threads: int
    ) -> None:
        self._m = priming.m
        settings = PrimeSettings(
            langs=framing.langs, taggings=priming.taggings, m=priming.m, min_sim=priming.min_sim
        )
        self.datastore = Datastore([base / part for part in priming.datastore], settings, framing)
        shards = [base / folder for folder in priming.shards]
        self._sizes = [read_manifest(shard / "keys.json")["lines"] for shard in shards]
        if priming.word_method:
            self._search = _by_words(list(map(WordIndex.open, shards)), priming.word_method)
        else:
            self._search = _by_embeddings(shards, _embedder(priming, base, threads))

    def hits(self, segments: Sequence[Segment]) -> neighbours.Hits:
        return neighbours.across_shards(self._search(segments, self._m), self._sizes, self._m)


def _by_words(indexes: Sequence[WordIndex], method: WordMethod) -> Search:
    matchers = [Matcher(index, method) for index in indexes]

    def search(segments: Sequence[Segment], k: int) -> Iterator[neighbours.Hits]:
        queries = Lines.of(segments)
        return (matcher.nearest(queries, k, with_twins=True) for matcher in matchers)

    return search


def _by_embeddings(shards: Sequence[Path], embedder: Embedder | SentenceEmbedder) -> Search:
    # Only some exports have FAISS.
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
