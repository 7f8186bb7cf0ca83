"""Exact search of one shard, by cosine, with FAISS."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np

from mtadapt.progress import Progress
from mtadapt.retrieval.arrays import appending_to
from mtadapt.retrieval.index_shards import Embeddings, IndexShard
from mtadapt.retrieval.neighbours import FILE, HIT, Hits, best_of, no_hits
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
    def __init__(self, shard: IndexShard, on_gpu: bool) -> None:
        self._on_cpu = faiss.IndexFlatIP(shard.width)
        fingerprints = [np.empty((0, 2), np.uint64)]
        for batch in shard.batches():
            self._on_cpu.add(batch.vectors[batch.usable])
            fingerprints.append(batch.fingerprints)
        all_fingerprints = np.concatenate(fingerprints)
        self._rows = np.flatnonzero(all_fingerprints[:, 0])
        self._fingerprints = all_fingerprints[self._rows]
        self._fastest = (
            faiss.index_cpu_to_all_gpus(self._on_cpu, ngpu=1) if on_gpu else self._on_cpu
        )

    def nearest(self, queries: Embeddings, k: int) -> Hits:
        """A line with the query's own source or target is no neighbour."""
        best = no_hits(len(queries.fingerprints), k)
        pending, depth = queries.usable, k + SPARE_HITS
        while len(pending) and len(self._rows):
            depth = min(depth, len(self._rows))
            unsure = []
            for chunk in np.array_split(pending, len(pending) * depth // MOST_HITS_AT_ONCE + 1):
                hits, lowest = self._search(
                    Embeddings(queries.vectors[chunk], queries.fingerprints[chunk]), depth
                )
                best[chunk] = best_of(hits, k)
                # Duplicates or ties may have crowded a true neighbour out.
                unsure.append(chunk[best["similarity"][chunk, -1] <= lowest])
            if depth == len(self._rows):
                break
            pending, depth = np.concatenate(unsure), depth * 4
        return best

    def _search(self, queries: Embeddings, depth: int) -> tuple[Hits, Hits]:
        index = self._fastest if depth <= MOST_HITS_ON_A_GPU else self._on_cpu
        similarities, positions = index.search(queries.vectors, depth)
        hits = np.empty(positions.shape, HIT)
        hits["row"], hits["similarity"] = self._rows[positions], similarities.clip(-1, 1)
        lowest = hits["similarity"][:, -1].copy()
        own = queries.fingerprints[:, None]
        hits[((self._fingerprints[positions] == own) & (own != 0)).any(axis=2)] = no_hits(1, 1)[0]
        return hits, lowest


def search_shard(
    shard: IndexShard, queries: Sequence[IndexShard], k: int, on_gpu: bool, folder: Path
) -> Json:
    index, total = Index(shard, on_gpu), sum(part.lines for part in queries)
    progress = Progress("queries", total)
    with appending_to(folder / FILE, HIT, (total, k)) as append:
        for part in queries:
            for batch in part.batches():
                append(index.nearest(batch, k))
                progress.advance(len(batch.fingerprints))
    return {"queries": total, "k": k, "keys": shard.lines, "on_gpu": on_gpu}
