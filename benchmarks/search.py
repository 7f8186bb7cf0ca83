"""Searching a shard against the bare matrix product of its keys and the queries."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import apart
from mtadapt.corpora.corpus import Segment
from mtadapt.retrieval.neighbours import FILE
from mtadapt.retrieval.search import search
from mtadapt.retrieval.shards import KEYS, Shard, Vectors, write_shard
from mtadapt.store.files import write_manifest

SIZES = {"keys": 25_000, "queries": 8_192}
WIDTH, NEIGHBOURS, QUERIES_AT_ONCE = 1024, 10, 1024


def rows(setup: Setup) -> Iterator[Row]:
    keys, queries = (_random_shard(setup.scratch / name, size) for name, size in SIZES.items())
    ratios = []
    for _ in range(setup.rounds):
        ours, megabytes = apart(_time_search, setup.scratch)
        bare, best = _time_product(keys, queries)
        ratios.append(bare / ours)
    found = np.load(setup.scratch / FILE)["row"]
    # By similarity, as two libraries may round near-ties differently.
    same = np.allclose(np.einsum("qkd,qd->qk", keys[found], queries), best, rtol=0, atol=1e-6)
    rate = 2 * keys.size * len(queries) / bare / 1e9
    details = (
        f"{len(queries):,} queries in {len(keys):,} keys; the product ran at {rate:.0f} GFLOPS"
    )
    yield row("search", ratios, 1 / 1.3, megabytes, same, details)


def _random_shard(folder: Path, size: int) -> Vectors:
    random = np.random.default_rng(size)

    def embed(lines: list[str]) -> Vectors:
        vectors = random.standard_normal((len(lines), WIDTH), np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    segments = (Segment((f"{folder.name} {n}",), n) for n in range(size))
    write_manifest(folder / "keys.json", write_shard(folder, segments, (size, WIDTH), embed))
    return np.load(folder / KEYS, mmap_mode="r")


def _time_search(folder: Path) -> float:
    start = time.perf_counter()
    search(Shard(folder / "keys"), [Shard(folder / "queries")], NEIGHBOURS, False, folder)
    return time.perf_counter() - start


def _time_product(keys: Vectors, queries: Vectors) -> tuple[float, Vectors]:
    """Only the product is timed. Also gives each query's highest similarities."""
    product, seconds, best = np.ones((QUERIES_AT_ONCE, len(keys)), np.float32), 0.0, []
    for some in np.split(queries, len(queries) // QUERIES_AT_ONCE):
        start = time.perf_counter()
        np.matmul(some, keys.T, out=product)
        seconds += time.perf_counter() - start
        product.partition(-NEIGHBOURS)
        best.append(-np.sort(-product[:, -NEIGHBOURS:]))
    return seconds, np.concatenate(best)
