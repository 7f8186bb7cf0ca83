"""A datastore with its index, which is searched for text that no job has searched for."""

from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.retrieval import PrimeSettings, WordMethod
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.corpora.text import one_line
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.pairs import NO_ROW
from mtadapt.models.bundle import Bundle
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.retrieval.index_shards import Embedder, IndexShard
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.retrieval.twins import Fingerprints, are_twins, fingerprints_of
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.store.files import read_manifest
from mtadapt.store.model_files import FILES
from mtadapt.translator.description import PrimingDescription
from mtadapt.translator.markup.sentences import Sentence

Search = Callable[[Sequence[Segment], int, bool], Iterator[neighbours.Hits]]
"""Gives each shard's `k` hits for some queries, with or without the pairs of the same source."""


def query_of(sentence: Sentence, headings: Container[str]) -> Segment:
    text = one_line(sentence.spelt(sentence.text))
    return Segment((text,), 0, section=sentence.section, heading=heading_key(text) in headings)


class SearchedDatastore(Datastore):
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
            indexes = list(map(WordIndex.open, shards))
            self._search = _by_words(indexes, priming.word_method)
            self._fingerprints = [index.lines.fingerprints for index in indexes]
        else:
            self._search = _by_embeddings(shards, _embedder(priming, base, device))
            self._fingerprints = [IndexShard(shard).mapped().fingerprints for shard in shards]

    def hits(self, queries: Sequence[Segment]) -> neighbours.Hits:
        """For text that is not scored, whose best neighbour is a pair with the same source."""
        return neighbours.across_shards(self._search(queries, self._m, True), self._sizes, self._m)

    def hits_in_a_test(self, queries: Sequence[Segment], lines: Sequence[str]) -> neighbours.Hits:
        """For sentences of a test set. No pair has the source of one, or of the line it is in."""
        of_lines, depth = fingerprints_of([Segment((line,), 0) for line in lines]), self._m
        while True:
            found = list(self._search(queries, depth, False))
            shards = zip(found, self._fingerprints, strict=True)
            barred = [_are_of(of_lines, hits, stored) for hits, stored in shards]
            most_barred = max(int(is_barred.sum(axis=1).max()) for is_barred in barred)
            if depth - most_barred >= self._m:
                break
            depth = self._m + 2 * most_barred
        for hits, is_barred in zip(found, barred, strict=True):
            hits[is_barred] = neighbours.no_hits(1, 1)[0]
        return neighbours.across_shards(found, self._sizes, self._m)


def _are_of(lines: Fingerprints, hits: neighbours.Hits, stored: Fingerprints) -> NDArray[np.bool_]:
    """Which of each query's hits have its line's source."""
    is_twin, found = np.zeros(hits.shape, bool), (hits["row"] != NO_ROW).nonzero()
    is_twin[found] = are_twins(stored[hits["row"][found]], lines[found[0]])
    return is_twin


def _by_words(indexes: Sequence[WordIndex], method: WordMethod) -> Search:
    matchers = [Matcher(index, method) for index in indexes]

    def search(segments: Sequence[Segment], k: int, with_twins: bool) -> Iterator[neighbours.Hits]:
        queries = Lines.of(segments)
        return (matcher.nearest(queries, k, with_twins) for matcher in matchers)

    return search


def _by_embeddings(shards: Sequence[Path], embedder: Embedder | SentenceEmbedder) -> Search:
    # Only some exports have FAISS.
    from mtadapt.retrieval.search import Index  # noqa: PLC0415

    indexes = [Index(IndexShard(shard), on_gpu=False) for shard in shards]

    def search(segments: Sequence[Segment], k: int, with_twins: bool) -> Iterator[neighbours.Hits]:
        queries = embedder.embed(segments)
        return (index.nearest(queries, k, with_twins) for index in indexes)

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
