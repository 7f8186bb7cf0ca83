"""Finding primes in a store for text that no job has searched for."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.pairs import NO_ROW, Pair, Pairs
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.search import Index
from mtadapt.retrieval.shards import Keys, Shard, Vectors, marks_of
from mtadapt.store.files import Json, read_manifest
from mtadapt.translator.bundle import CHECKPOINT, CONVERTED_ENCODER


class Lookup:
    def __init__(
        self, priming: Json, base: Path, langs: Sequence[str], vocabulary: Vocabulary, threads: int
    ) -> None:
        store = [base / folder for folder in priming["store"]]
        self._pairs = Pairs(store, priming["taggings"], langs, vocabulary)
        self._shards = [Shard(base / folder) for folder in priming["shards"]]
        self._embed = _embedder(base / priming["encoder"], priming["encoder_tags"], threads)
        self._m, self._min_sim = priming["m"], priming["min_sim"]

    def primes(self, segments: Sequence[Segment]) -> Iterator[Pair]:
        vectors = self._embed([segment.texts[0] for segment in segments])
        queries = Keys(vectors, np.array(list(map(marks_of, segments)), np.uint64))
        best, offset = neighbours.no_hits(len(segments), self._m), 0
        for number, shard in enumerate(self._shards):
            # Only the first stays in memory, which so does not grow with the store.
            index = Index(shard, on_gpu=False) if number else self._first_index
            hits = index.nearest(queries, self._m)
            hits["row"][hits["row"] != NO_ROW] += offset
            best, offset = (
                neighbours.best_of(np.hstack([best, hits]), self._m),
                offset + shard.lines,
            )
        return map(self._pairs.prime, neighbours.rows_from(best, self._min_sim).tolist())

    @cached_property
    def _first_index(self) -> Index:
        return Index(self._shards[0], on_gpu=False)


def _embedder(bundle: Path, tags: list[int], threads: int) -> Callable[[Sequence[str]], Vectors]:
    langs, vocabulary = read_manifest(bundle / "bundle.json")["langs"], Vocabulary(bundle)
    if (converted := bundle / CONVERTED_ENCODER).exists():
        from mtadapt.nmt.converted_keys import ConvertedKeyEncoder  # noqa: PLC0415

        return ConvertedKeyEncoder(converted, vocabulary[langs[0]], langs[0], tags, threads).embed
    from mtadapt.nmt.device import take_device  # noqa: PLC0415
    from mtadapt.nmt.sentence_keys import KeyEncoder  # noqa: PLC0415

    return KeyEncoder(bundle / CHECKPOINT, vocabulary, langs, tags, take_device(0, threads)).embed
