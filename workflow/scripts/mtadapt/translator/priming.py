"""Finding primes for text that no job has searched for."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mtadapt.config.schema.retrieval import PrimeSettings, WordMethod
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.corpora.text import one_line
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing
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
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.translator import NO_PRIME

Search = Callable[[Sequence[Segment], int], Iterator[neighbours.Hits]]
"""The hits of each shard. Nothing here is scored, so a line's own pair is its best neighbour."""


LEAST_MATCH_OF_A_MEMORY = 0.6
"""From a memory that comes with the text, unless the system has its own threshold for that."""


class Primer:
    """Searches the system's datastore, and a memory that comes before it, for sentences' primes."""

    def __init__(
        self,
        description: Description,
        base: Path,
        framing: Framing,
        device: Device,
        entries: Sequence[Entry],
    ) -> None:
        priming = description.priming
        self._description, self._framing = description, framing
        self._datastore = priming and _SearchedDatastore(priming, base, framing, device)
        is_primed = description.is_primed or priming
        self._pairs = [Segment(entry[:2], entry.line) for entry in entries] if is_primed else []
        self._search = self._pairs and _by_words([WordIndex.of([self._pairs])], "fuzzy")
        self._is_fuzzy = bool(priming and priming.word_method == "fuzzy")
        self._least = (priming and self._is_fuzzy and priming.min_sim) or LEAST_MATCH_OF_A_MEMORY

    def primed(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give each sentence its prime, which then serves for every try at translating it."""
        if not sentences or not (self._datastore or self._search):
            return list(sentences)
        queries = list(map(self._query, sentences))
        primes, similarities = [NO_PRIME] * len(queries), [0.0] * len(queries)
        if self._datastore:
            hits = self._datastore.hits(queries)
            primes = list(self._datastore.primes(hits))
            similarities = hits["similarity"][:, 0].tolist() if self._is_fuzzy else similarities
        if self._search:
            for number, ((row, similarity),) in enumerate(next(self._search(queries, 1)).tolist()):
                if similarity >= max(self._least, similarities[number]):
                    pairs = self._framing.pairs([self._pairs[row]], self._description.tagging)
                    primes[number] = self._framing.prime(pairs)
        return [s._replace(prime=prime) for s, prime in zip(sentences, primes, strict=True)]

    def _query(self, sentence: Sentence) -> Segment:
        text = one_line(sentence.spelt(sentence.text))
        is_heading = heading_key(text) in self._description.headings
        return Segment((text,), 0, section=sentence.section, heading=is_heading)


class _SearchedDatastore(Datastore):
    def __init__(
        self, priming: PrimingDescription, base: Path, framing: Framing, device: Device
    ) -> None:
        self._m = priming.m
        settings = PrimeSettings(
            langs=framing.langs, taggings=priming.taggings, m=priming.m, min_sim=priming.min_sim
        )
        super().__init__([base / part for part in priming.datastore], settings, framing)
        shards = [base / folder for folder in priming.shards]
        self._sizes = [read_manifest(shard / "keys.json")["lines"] for shard in shards]
        if priming.word_method:
            self._search = _by_words(list(map(WordIndex.open, shards)), priming.word_method)
        else:
            self._search = _by_embeddings(shards, _embedder(priming, base, device))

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


def _embedder(
    priming: PrimingDescription, base: Path, device: Device
) -> Embedder | SentenceEmbedder:
    if priming.sentence_model:
        return SentenceEmbedder(base / priming.sentence_model / FILES, device.without_gpus())
    assert priming.encoder
    bundle = Bundle.open(base / priming.encoder, device.threads)
    converted, symbols = bundle.converted_encoder, bundle.vocabulary.symbols(bundle.langs).source
    encoder = (
        CTranslate2Encoder(converted, symbols, device.threads)
        if converted.exists()
        else bundle.load_encoder(device.without_gpus())
    )
    return Embedder(encoder, bundle.framing(), priming.encoder_tags)
