"""Lists of neighbours: for each query, rows of a datastore from the nearest to the farthest."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.arrays import appending_to, mapped, read_rows
from mtadapt.encoding.pairs import NO_ROW, Ids
from mtadapt.progress import Progress
from mtadapt.store.files import Json, read_manifest

FILE = "neighbours.npy"
HIT = np.dtype([("row", "<i8"), ("similarity", "<f4")])
QUERIES_AT_ONCE = 16_384

Hits = NDArray[Any]
"""(queries, k), of the type `HIT`."""


def no_hits(queries: int, k: int) -> Hits:
    return np.full((queries, k), np.array((NO_ROW, -np.inf), HIT))


def best_of(hits: Hits, k: int) -> Hits:
    """Equal similarities go to the lower row, so the result does not depend on the shards."""
    hits = np.hstack([hits, no_hits(len(hits), max(k - hits.shape[1], 0))])
    return np.take_along_axis(hits, np.lexsort((hits["row"], -hits["similarity"]))[:, :k], axis=1)


def across_shards(hits: Iterable[Hits], sizes: Sequence[int], k: int) -> Hits:
    """The best of each shard's hits, whose rows then run through all the shards."""
    best: list[Hits] = []
    for found, offset in zip(hits, accumulate(sizes, initial=0), strict=False):
        found["row"][found["row"] != NO_ROW] += offset
        best = [best_of(np.hstack([*best, found]), k)]
    return best[0]


def write_hits(folder: Path, batches: Iterable[Hits], queries: int, k: int) -> Json:
    progress = Progress("queries", queries)
    with appending_to(folder / FILE, HIT, (queries, k)) as append:
        for hits in batches:
            append(hits)
            progress.advance(len(hits))
    return {"queries": queries, "k": k}


def merge(searches: Sequence[Path], folder: Path) -> Json:
    """`searches` are in the order of the datastore."""
    manifests = [read_manifest(search / "search.json") for search in searches]
    queries, k = manifests[0]["queries"], manifests[0]["k"]
    with appending_to(folder / FILE, HIT, (queries, k)) as append:
        for start in range(0, queries, QUERIES_AT_ONCE):
            hits = (read_rows(search / FILE, start, QUERIES_AT_ONCE) for search in searches)
            append(across_shards(hits, [manifest["keys"] for manifest in manifests], k))
    return {"queries": queries, "k": k, "keys": sum(manifest["keys"] for manifest in manifests)}


def load(folder: Path) -> Hits:
    return mapped(folder / FILE)


def rows_from(hits: Hits, min_sim: float | None) -> Ids:
    """The rows of hits that reach the threshold, and NO_ROW in place of the others."""
    threshold = np.float32(-1 if min_sim is None else min_sim)
    return np.where(hits["similarity"] >= threshold, hits["row"], NO_ROW)
