"""Searching a shard against the bare matrix product of its embeddings and the queries."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import apart
from mtadapt.models.protocols import Floats
from mtadapt.retrieval.index_shards import Embeddings, IndexShard, write_index_shard
from mtadapt.retrieval.neighbours import FILE
from mtadapt.retrieval.search import search_shard
from mtadapt.retrieval.twins import COLUMNS
from mtadapt.store.files import write_manifest

SIZES = {"shard": 25_000, "queries": 8_192}
WIDTH, NEIGHBOURS, QUERIES_AT_ONCE = 1024, 10, 1024


def rows(setup: Setup) -> Iterator[Row]:
    lines, queries = (_random_shard(setup.scratch / name, size) for name, size in SIZES.items())
    ratios = []
    for _ in range(setup.rounds):
        ours, megabytes = apart(_time_search, setup.scratch)
        bare, best = _time_product(lines, queries)
        ratios.append(bare / ours)
    found = np.load(setup.scratch / FILE)["row"]
    # By similarity, as two libraries may round near-ties differently.
    same = np.allclose(np.einsum("qkd,qd->qk", lines[found], queries), best, rtol=0, atol=1e-6)
    rate = 2 * lines.size * len(queries) / bare / 1e9
    details = (
        f"{len(queries):,} queries in {len(lines):,} lines; the product ran at {rate:.0f} GFLOPS"
    )
    yield row("search", ratios, 1 / 1.3, megabytes, same, details)


def _random_shard(folder: Path, size: int) -> Floats:
    vectors = np.random.default_rng(size).standard_normal((size, WIDTH), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    distinct = np.random.default_rng(size).integers(1, 2**63, (size, COLUMNS), np.uint64)
    manifest = write_index_shard(folder, [Embeddings(vectors, distinct)], size, WIDTH)
    write_manifest(folder / "keys.json", manifest)
    return vectors


def _time_search(folder: Path) -> float:
    start = time.perf_counter()
    search_shard(
        IndexShard(folder / "shard"), [IndexShard(folder / "queries")], NEIGHBOURS, False, folder
    )
    return time.perf_counter() - start


def _time_product(lines: Floats, queries: Floats) -> tuple[float, Floats]:
    """Only the product is timed. Also gives each query's highest similarities."""
    product, seconds, best = np.ones((QUERIES_AT_ONCE, len(lines)), np.float32), 0.0, []
    for some in np.split(queries, len(queries) // QUERIES_AT_ONCE):
        start = time.perf_counter()
        np.matmul(some, lines.T, out=product)
        seconds += time.perf_counter() - start
        product.partition(-NEIGHBOURS)
        best.append(-np.sort(-product[:, -NEIGHBOURS:]))
    return seconds, np.concatenate(best)
