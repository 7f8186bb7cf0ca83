"""Searching one index shard, and merging the hits of all."""

import logging

from mtadapt.retrieval import neighbours
from mtadapt.retrieval.index_shards import LINES_AT_ONCE, IndexShard
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.word_index import WordIndex
from mtadapt.stages.retrieval import MatchWordsSpec, MergeNeighboursSpec, SearchSpec
from mtadapt.steps.devices import take_device
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def search(spec: SearchSpec, job: Job) -> Json:
    from mtadapt.retrieval.search import runs_on_gpu, search_shard  # noqa: PLC0415

    has_gpu = take_device(job).on_gpu
    on_gpu = has_gpu and runs_on_gpu()
    if has_gpu and not on_gpu:
        log.warning("FAISS cannot use this GPU, so the CPU searches. `mtadapt doctor` says why.")
    queries = list(map(IndexShard, folders_of(spec.queries)))
    return search_shard(IndexShard(spec.shard.folder), queries, spec.k, on_gpu, job.folder)


def match_words(spec: MatchWordsSpec, job: Job) -> Json:
    index = WordIndex.open(spec.shard.folder)
    parts = [WordIndex.open(folder).lines for folder in folders_of(spec.queries)]
    matcher, total = Matcher(index, spec.method), sum(len(part.lengths) for part in parts)
    batches = (batch for part in parts for batch in part.batches(LINES_AT_ONCE))
    hits = (matcher.nearest(batch, spec.k) for batch in batches)
    written = neighbours.write_hits(job.folder, hits, total, spec.k)
    return {**written, "keys": len(index.lines.lengths)}


def merge_neighbours(spec: MergeNeighboursSpec, job: Job) -> Json:
    return neighbours.merge(folders_of(spec.searches), job.folder)
