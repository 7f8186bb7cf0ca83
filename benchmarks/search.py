"""Searching a shard against a flat FAISS index. Some queries have copies, which both must skip."""

import time
from collections.abc import Iterator
from pathlib import Path

import faiss
import numpy as np

from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import apart
from mtadapt.models.protocols import Floats
from mtadapt.retrieval.index_shards import Embeddings, IndexShard, write_index_shard
from mtadapt.retrieval.neighbours import FILE
from mtadapt.retrieval.search import SPARE_HITS, search_shard
from mtadapt.retrieval.twins import COLUMNS
from mtadapt.store.files import write_manifest

LINES, QUERIES = 25_000, 8_192
WIDTH, NEIGHBOURS = 1024, 10
SHARE_WITH_COPIES, COPIES = 0.05, 2 * SPARE_HITS
"""So many that we have to search for those queries again."""


def rows(setup: Setup) -> Iterator[Row]:
    lines, queries = _random(LINES), _random(QUERIES)
    copied = np.arange(int(SHARE_WITH_COPIES * QUERIES)).repeat(COPIES)
    lines.vectors[: len(copied)] = queries.vectors[copied]
    lines.fingerprints[: len(copied)] = queries.fingerprints[copied]
    for name, embedded in (("shard", lines), ("queries", queries)):
        manifest = write_index_shard(setup.scratch / name, [embedded], len(embedded.vectors), WIDTH)
        write_manifest(setup.scratch / name / "keys.json", manifest)
    ratios = []
    for _ in range(setup.rounds):
        ours, megabytes = apart(_time_search, setup.scratch)
        (theirs, best), peers_megabytes = apart(_time_faiss, lines, queries)
        ratios.append(theirs / ours)
    found = lines.vectors[np.load(setup.scratch / FILE)["row"]]
    # By similarity, as near-ties may be rounded differently.
    same = np.allclose(np.einsum("qkd,qd->qk", found, queries.vectors), best, rtol=0, atol=1e-6)
    details = f"{QUERIES:,} queries in {LINES:,} lines, in {ours:.1f} s"
    yield row("search", ratios, 0.77, megabytes, same, details, peers_megabytes)


def _random(size: int) -> Embeddings:
    random = np.random.default_rng(size)
    vectors = random.standard_normal((size, WIDTH), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Embeddings(vectors, random.integers(1, 2**63, (size, COLUMNS), np.uint64))


def _time_search(folder: Path) -> float:
    start = time.perf_counter()
    search_shard(
        IndexShard(folder / "shard"), [IndexShard(folder / "queries")], NEIGHBOURS, False, folder
    )
    return time.perf_counter() - start


def _time_faiss(lines: Embeddings, queries: Embeddings) -> tuple[float, Floats]:
    """It is told how many copies there are at most, and so searches once."""
    start = time.perf_counter()
    index = faiss.IndexFlatIP(WIDTH)
    index.add(lines.vectors)
    similarities, found = index.search(queries.vectors, NEIGHBOURS + COPIES)
    similarities[lines.fingerprints[found, 0] == queries.fingerprints[:, :1]] = -1
    best = -np.sort(-similarities)[:, :NEIGHBOURS]
    return time.perf_counter() - start, best
