"""Exact search of one shard, by cosine, with FAISS."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np

from mtadapt.models.protocols import Floats
from mtadapt.retrieval.index_shards import Embeddings, IndexShard
from mtadapt.retrieval.neighbours import HIT, Hits, best_of, no_hits, write_hits
from mtadapt.retrieval.twins import are_twins
from mtadapt.store.files import Json

SPARE_HITS = 4
MOST_HITS_AT_ONCE = 2**20
MOST_HITS_ON_A_GPU = 2048
_GPU_TRIAL = """import faiss, numpy
keys = numpy.eye(8, dtype="float32")
faiss.knn_gpu(faiss.StandardGpuResources(), keys, keys, 1)"""


def runs_on_gpu() -> bool:
    """A build that lacks the card's kernels aborts, so another process tries first."""
    trial = [sys.executable, "-c", _GPU_TRIAL]
    return faiss.get_num_gpus() > 0 and not subprocess.run(trial, check=False).returncode


class Index:
    """On a CPU there is nothing to build, as FAISS searches the stored embeddings in place."""

    def __init__(self, shard: IndexShard, on_gpu: bool) -> None:
        self._stored, self._on_gpu = shard.mapped(), None
        if on_gpu:
            self._on_gpu = faiss.index_cpu_to_all_gpus(faiss.IndexFlatIP(shard.width), ngpu=1)
            self._on_gpu.add(self._stored.vectors)

    def nearest(self, queries: Embeddings, k: int, with_twins: bool = False) -> Hits:
        """Find each query's `k` nearest lines, other than headings."""
        best, lines = no_hits(len(queries.fingerprints), k), len(self._stored.vectors)
        pending, depth = queries.usable, k + SPARE_HITS
        while len(pending) and lines:
            depth = min(depth, lines)
            unsure = []
            for chunk in np.array_split(pending, len(pending) * depth // MOST_HITS_AT_ONCE + 1):
                hits = self._search(queries.vectors[chunk], depth)
                lowest = hits["similarity"][:, -1].copy()
                stored = self._stored.fingerprints[hits["row"]]
                is_barred = stored[..., 0] == 0
                if not with_twins:
                    is_barred |= are_twins(stored, queries.fingerprints[chunk, None])
                hits[is_barred] = no_hits(1, 1)[0]
                best[chunk] = best_of(hits, k)
                # Headings, twins or ties may have crowded a true neighbour out.
                unsure.append(chunk[best["similarity"][chunk, -1] <= lowest])
            if depth == lines:
                break
            pending, depth = np.concatenate(unsure), depth * 4
        return best

    def _search(self, vectors: Floats, depth: int) -> Hits:
        if self._on_gpu and depth <= MOST_HITS_ON_A_GPU:
            similarities, rows = self._on_gpu.search(vectors, depth)
        else:
            stored = self._stored.vectors
            similarities, rows = faiss.knn(vectors, stored, depth, faiss.METRIC_INNER_PRODUCT)
        hits = np.empty(rows.shape, HIT)
        hits["row"], hits["similarity"] = rows, similarities.clip(-1, 1)
        return hits


def search_shard(
    shard: IndexShard, queries: Sequence[IndexShard], k: int, on_gpu: bool, folder: Path
) -> Json:
    index, total = Index(shard, on_gpu), sum(part.lines for part in queries)
    hits = (index.nearest(batch, k) for part in queries for batch in part.batches())
    return {**write_hits(folder, hits, total, k), "keys": shard.lines, "on_gpu": on_gpu}
