"""Our training against stock fairseq-train, on the same pairs, with a new seed in each round."""

import gc
import json
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks.architectures import named
from benchmarks.inputs import LANGS, binarise, built, public_plan
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import Fairseq, OwnProcess, stock_fairseq
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.families.fairseq.arguments import model_arguments, training_arguments
from mtadapt.families.fairseq.family import FAMILY
from mtadapt.models.device import precision_of
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.protocols import Worker
from mtadapt.stages.models import TrainSpec
from mtadapt.training.batches import Batches
from mtadapt.training.workers import run_workers

SYSTEM = "E1"
# By architecture: the tokens of a batch, and the updates.
ON_A_GPU = {"base": (4096, 100), "big": (4096, 100), "deep": (8192, 60)}
ON_THE_CPU = {"base": (1500, 200)}
UPDATES_TO_WARM_UP = 20


class Data(NamedTuple):
    mixture: Path
    vocabulary: Path
    dev: list[Pair]


class Outcome(NamedTuple):
    tokens_a_second: float
    dev_loss: float
    share_of_peak: float = 0
    gpu_megabytes: float = 0


def rows(setup: Setup) -> Iterator[Row]:
    with stock_fairseq() as fairseq:
        yield from _rows(fairseq, setup)


def _rows(fairseq: Fairseq, setup: Setup) -> Iterator[Row]:
    plan = public_plan(setup.mirror, "paper" if setup.on_gpu else "laptop")
    spec = plan.models.model(plan.trained[SYSTEM]).spec
    assert isinstance(spec, TrainSpec)
    mixture, vocabulary, dev = (
        built(plan, a) for a in (spec.mixture, spec.vocabulary, spec.dev[0])
    )
    segments = list(Corpus(dev).segments(LANGS))
    data = Data(
        mixture, vocabulary, Framing(Vocabulary(vocabulary), LANGS).pairs(segments, Tagging())
    )
    worker = Worker(on_gpu=setup.on_gpu, mixed_precision=True, fast_path=True)
    for_stock = _binarise(fairseq, data, setup.scratch)
    for name, (tokens, updates) in (ON_A_GPU if setup.on_gpu else ON_THE_CPU).items():
        architecture = named(name, plan.layers)
        short = {"batch_tokens": tokens, "batches_per_update": 1}
        short |= {"max_updates": updates, "warmup_updates": updates}
        ours, theirs = [], []
        with OwnProcess() as process:
            for seed in range(1, setup.rounds + 1):
                training = spec.training.model_copy(update=short | {"seed": seed})
                work = partial(_train, data, architecture, training)
                ours.append(process.call(run_workers, work, worker))
                process.call(_free_the_gpu)
                theirs.append(_train_stock(fairseq, for_stock, architecture, training, setup))
            megabytes = process.peak_megabytes()
        yield _compare(f"training_{setup.device}_{name}", ours, theirs, megabytes, setup)


def _compare(
    stage: str, ours: list[Outcome], theirs: list[Outcome], mb: float, setup: Setup
) -> Row:
    ratios = [a.tokens_a_second / b.tokens_a_second for a, b in zip(ours, theirs, strict=True)]
    losses = [[outcome.dev_loss for outcome in side] for side in (ours, theirs)]
    means, spread = [*map(statistics.mean, losses)], max(max(x) - min(x) for x in losses)
    typical = Outcome(*map(statistics.median, zip(*ours, strict=True)))
    details = (
        f"{typical.tokens_a_second:,.0f} tokens a second, {typical.share_of_peak:.0%} of the "
        f"matrix-product rate; dev loss {means[0]:.3f} against {means[1]:.3f}, "
        f"seeds spread over {spread:.3f}"
    )
    if setup.on_gpu:
        details += f"; {typical.gpu_megabytes:,.0f} MB on the GPU"
    agrees = abs(means[0] - means[1]) <= spread
    return row(stage, ratios, 2 if setup.on_gpu else 1.5, mb, agrees, details)


def _binarise(fairseq: Fairseq, data: Data, folder: Path) -> list[str]:
    vocabulary = Vocabulary(data.vocabulary)
    mixture = Mixture(data.mixture, vocabulary)
    train = [mixture[n] for n in range(len(mixture))]
    splits = {"train": train, "valid": data.dev}
    by_side = {name: list(zip(*pairs, strict=True)) for name, pairs in splits.items()}
    return binarise(fairseq, by_side, vocabulary.symbols(LANGS), folder)


def _train(data: Data, architecture: Architecture, training: Training, worker: Worker) -> Outcome:
    vocabulary = Vocabulary(data.vocabulary)
    batches = Batches(Mixture(data.mixture, vocabulary), training)
    symbols = vocabulary.symbols(LANGS)
    learner = FAMILY.learner(LANGS, symbols, architecture, training, worker, Path())
    for step in range(training.max_updates):
        if step in (0, UPDATES_TO_WARM_UP):
            start, sources, targets = time.perf_counter(), 0, 0
        (batch,) = batches.pairs(step, 0, 1)
        learner.update([batch])
        sources += sum(len(pair.source) + 1 for pair in batch)
        targets += sum(len(pair.target) + 1 for pair in batch)
    seconds, loss = time.perf_counter() - start, learner.loss(data.dev)
    operations = _operations(architecture, len(symbols.target), sources, targets)
    on_gpu = torch.cuda.max_memory_allocated() / 2**20 if worker.on_gpu else 0
    return Outcome(targets / seconds, loss, operations / seconds / _product_rate(worker), on_gpu)


def _free_the_gpu() -> None:
    gc.collect()
    torch.cuda.empty_cache()


def _operations(shape: Architecture, symbols: int, sources: int, targets: int) -> int:
    """Of the products with weights, forward and backward. Padding and attention are not counted."""
    square, wide = shape.width**2, 2 * shape.width * shape.feed_forward
    per_source = shape.encoder_layers * (4 * square + wide) + shape.decoder_layers * 2 * square
    per_target = shape.decoder_layers * (6 * square + wide) + shape.width * symbols
    return 6 * (sources * per_source + targets * per_target)


def _product_rate(worker: Worker) -> float:
    size, times = 8192 if worker.on_gpu else 1024, []
    matrix = torch.randn(
        size, size, dtype=precision_of(worker), device="cuda" if worker.on_gpu else "cpu"
    )
    for _ in range(10):
        start = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * size**3 / min(times)


def _train_stock(
    fairseq: Fairseq, data: list[str], architecture: Architecture, training: Training, setup: Setup
) -> Outcome:
    # Without the last option its batches would be smaller than ours.
    on_one_core = ["--cpu", "--num-workers=0", "--required-batch-size-multiple=1"]
    output = fairseq(
        "train",
        *data,
        *model_arguments(architecture),
        *training_arguments(training),
        *(["--fp16", "--distributed-world-size=1"] if setup.on_gpu else on_one_core),
        *(f"--max-{side}-positions={MOST_TRAINING_PIECES}" for side in ("source", "target")),
        "--skip-invalid-size-inputs-valid-test",
        f"--max-update={training.max_updates}",
        f"--log-interval={UPDATES_TO_WARM_UP}",
        "--log-format=json",
        "--no-save",
        f"--save-dir={setup.scratch / 'checkpoints'}",
    )
    logs = [
        json.loads(line[line.index("{") :]) for line in output.splitlines() if '{"epoch"' in line
    ]
    steady = [entry for entry in logs if "wps" in entry][1:]
    rates, tokens = ([float(entry[key]) for entry in steady] for key in ("wps", "wpb"))
    (*_, loss) = (float(entry["valid_loss"]) for entry in logs if "valid_loss" in entry)
    return Outcome(statistics.harmonic_mean(rates, tokens), loss)
