"""Embedding pairs for the similarity filter, against sentence-transformers' `encode`."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.inputs import LANGS, built, public_plan, whole_pairs
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import OwnProcess
from benchmarks.real_models.inputs import DEV_TEXTS
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.selecting.selection import with_wrong_targets
from mtadapt.device import Device, tune_process
from mtadapt.models.torch_device import reduced_precision, start_torch
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.store.model_files import FILES

PAIRS = {"cpu": 256, "gpu": 800}
PEER_BATCH_SIZES = {"cpu": (8, 32), "gpu": (32, 256)}
MIN_SIMILARITY, LEAST_AGREEMENT = 0.6, 0.99
Pairs = Sequence[Sequence[str]]


class Turn(NamedTuple):
    seconds: float
    kept: list[bool]


def rows(setup: Setup) -> Iterator[Row]:
    plan, count = public_plan(setup.mirror), PAIRS[setup.device]
    model = setup.sentence_model or plan.layers.user.sentence_model
    files = built(plan, plan.pretrained.fetched(model, "--sentence-model", True)) / FILES
    real = [
        Segment(tuple(pair), 0) for name in DEV_TEXTS for pair in whole_pairs(plan, name, LANGS)
    ]
    pairs = [pair.texts for pair in with_wrong_targets(real, 0.3)]
    sides = {"embedding": _ours} | ({} if setup.on_gpu else {"embedding_int8": _ours_in_int8})
    turns: dict[str, list[Turn]] = {name: [] for name in (*sides, "peer")}
    sizes: Sequence[int] = PEER_BATCH_SIZES[setup.device]
    with ExitStack() as stack:
        processes = {name: stack.enter_context(OwnProcess()) for name in turns}
        for turn in range(setup.rounds):
            taken = [pairs[n % len(pairs)] for n in range(turn * count, (turn + 1) * count)]
            given = (files, setup.on_gpu, taken)
            for name, opener in sides.items():
                turns[name].append(processes[name].call(_timed, opener, *given, 0))
            best, size = min((processes["peer"].call(_timed, _peer, *given, n), n) for n in sizes)
            turns["peer"].append(best)
            sizes = (size,)
        megabytes = {name: process.peak_megabytes() for name, process in processes.items()}
    for name in sides:
        paired = list(zip(turns[name], turns["peer"], strict=True))
        same = np.concatenate([np.equal(ours.kept, peers.kept) for ours, peers in paired])
        details = (
            f"{len(same):,} pairs at {len(same) / sum(run.seconds for run in turns[name]):,.1f} a "
            f"second; {same.mean():.1%} get the same decision; the peer in batches of {size}; "
            f"{model}"
        )
        ratios = [peers.seconds / ours.seconds for ours, peers in paired]
        stage, agrees = f"{name}_{setup.device}", bool(same.mean() >= LEAST_AGREEMENT)
        yield row(stage, ratios, 1.5, megabytes[name], agrees, details, megabytes["peer"])


def _timed(
    opener: Callable[[Path, bool], Any], files: Path, on_gpu: bool, pairs: Pairs, size: int
) -> Turn:
    embed = opener(files, on_gpu)
    embed(list(pairs[0]), size)
    start = time.perf_counter()
    cosines = np.einsum("ij,ij->i", *(embed(list(side), size) for side in zip(*pairs, strict=True)))
    return Turn(time.perf_counter() - start, (cosines >= MIN_SIMILARITY).tolist())


@cache
def _ours(files: Path, on_gpu: bool) -> Any:
    device = start_torch(tune_process(Device(gpus=int(on_gpu))))
    embedder = SentenceEmbedder(files, device, reduced_precision(on_gpu))
    return lambda texts, _: embedder.vectors(texts)


@cache
def _ours_in_int8(files: Path, on_gpu: bool) -> Any:
    device = start_torch(tune_process(Device(gpus=int(on_gpu))))
    embedder = SentenceEmbedder(files, device)
    embedder.use_int8(1)
    return lambda texts, _: embedder.vectors(texts)


@cache
def _peer(files: Path, on_gpu: bool) -> Any:
    model = import_module("sentence_transformers").SentenceTransformer(
        str(files),
        device="cuda" if on_gpu else "cpu",
        model_kwargs={"dtype": reduced_precision(on_gpu)},
    )
    return lambda texts, size: model.encode(texts, batch_size=size, normalize_embeddings=True)
