"""Embedding pairs for the similarity filter, against sentence-transformers' `encode`."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import LANGS, built, public_plan, whole_pairs
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import OwnProcess
from benchmarks.real_models.inputs import DEV_TEXTS
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.selecting.selection import with_wrong_targets
from mtadapt.models.device import reduced_precision, tune_cpu
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.store.model_files import FILES

MODEL = "sentence-transformers/LaBSE"
PAIRS = {"cpu": 128, "gpu": 800}
PEER_BATCH_SIZES = {"cpu": (8, 32), "gpu": (32, 256)}
MIN_SIMILARITY, LEAST_AGREEMENT = 0.6, 0.99
Pairs = Sequence[Sequence[str]]


def rows(setup: Setup) -> Iterator[Row]:
    plan, count = public_plan(setup.mirror), PAIRS[setup.device]
    files = built(plan, plan.pretrained.fetched(MODEL, "the benchmark", True)) / FILES
    real = [Segment(tuple(own), 0) for name in DEV_TEXTS for own in whole_pairs(plan, name, LANGS)]
    pairs = [own.texts for own in with_wrong_targets(real, 0.3)]
    sizes, ratios, same, times = PEER_BATCH_SIZES[setup.device], [], [], []
    with OwnProcess() as process, OwnProcess() as rival:
        for turn in range(setup.rounds):
            own = [pairs[n % len(pairs)] for n in range(turn * count, (turn + 1) * count)]
            seconds, ours = process.call(_timed, _ours, files, setup.on_gpu, own, 0)
            tries = ((*rival.call(_timed, _peer, files, setup.on_gpu, own, n), n) for n in sizes)
            peers, theirs, size = min(tries)
            sizes = (size,)  # type: ignore[assignment]
            ratios.append(peers / seconds)
            times.append(seconds)
            same += [a == b for a, b in zip(ours, theirs, strict=True)]
        megabytes = process.peak_megabytes(), rival.peak_megabytes()
    details = (
        f"{len(same):,} pairs at {len(same) / sum(times):,.1f} a second; "
        f"{np.mean(same):.1%} get the same decision; the peer in batches of {size}"
    )
    agrees = bool(np.mean(same) >= LEAST_AGREEMENT)
    yield row(f"embedding_{setup.device}", ratios, 1.5, megabytes[0], agrees, details, megabytes[1])


def _timed(
    opener: Callable[[Path, bool], Any], files: Path, on_gpu: bool, pairs: Pairs, size: int
) -> tuple[float, list[bool]]:
    embed = opener(files, on_gpu)
    embed(list(pairs[0]), size)
    start = time.perf_counter()
    cosines = np.einsum("ij,ij->i", *(embed(list(side), size) for side in zip(*pairs, strict=True)))
    return time.perf_counter() - start, (cosines >= MIN_SIMILARITY).tolist()


@cache
def _ours(files: Path, on_gpu: bool) -> Any:
    tune_cpu(1)
    embedder = SentenceEmbedder(files, on_gpu, reduced_precision(on_gpu))
    return lambda texts, _: embedder.vectors(texts)


@cache
def _peer(files: Path, on_gpu: bool) -> Any:
    model = import_module("sentence_transformers").SentenceTransformer(
        str(files),
        device="cuda" if on_gpu else "cpu",
        model_kwargs={"dtype": reduced_precision(on_gpu)},
    )
    return lambda texts, size: model.encode(texts, batch_size=size, normalize_embeddings=True)
