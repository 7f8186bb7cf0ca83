"""Our training step against stock fairseq-train, with a new seed in each round."""

import gc
import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks.architectures import named
from benchmarks.inputs import LANGS, binarise, build, public_plan
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import Fairseq, OwnProcess, stock_fairseq
from benchmarks.timed_training import operations, product_rate, timed_training
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.corpora.corpus import Corpus
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.families.fairseq.arguments import model_arguments, training_arguments
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.stages.models import TrainSpec
from mtadapt.training.batches import Batches

SYSTEM = "E1"
MOST_LOSS_APART = 0.05
"""In bits, between the means over the seeds."""


class Size(NamedTuple):
    batch_tokens: int
    updates: int
    untimed: int
    """The first updates, in which a card captures its graphs. They divide `updates`."""
    share_of_peak: float | None = None
    """The target for our share of the matrix-product rate, if that gets a row."""


ON_A_GPU = {
    "base": Size(8192, 600, 200),
    "big": Size(8192, 600, 200, share_of_peak=0.35),
    "deep": Size(8192, 400, 200),
}
ON_THE_CPU = {"base": Size(1500, 200, 20)}


class Outcome(NamedTuple):
    tokens_a_second: float
    dev_loss: float
    tokens_an_update: float
    share_of_peak: float = 0
    gpu_megabytes: float = 0


def rows(setup: Setup) -> Iterator[Row]:
    with stock_fairseq() as fairseq:
        yield from _rows(fairseq, setup)


def _rows(fairseq: Fairseq, setup: Setup) -> Iterator[Row]:
    plan = public_plan(setup.mirror, "paper" if setup.on_gpu else "laptop")
    build(plan, (model := plan.models.model(plan.trained[SYSTEM])).upstream())
    spec = model.spec
    assert isinstance(spec, TrainSpec)
    for_stock = _binarise(fairseq, spec, setup.scratch)
    # fairseq has no mixed precision on a CPU.
    speed = {"mixed_precision": setup.on_gpu, "fast_path": True}
    for name, size in (ON_A_GPU if setup.on_gpu else ON_THE_CPU).items():
        architecture = named(name, plan.layers)
        short = {"batch_tokens": size.batch_tokens, "batches_per_update": 1, "select": "loss"}
        short |= dict.fromkeys(("max_updates", "warmup_updates", "validate_every"), size.updates)
        ours, theirs = [], []
        with OwnProcess() as process:
            for seed in range(1, setup.rounds + 1):
                training = spec.training.model_copy(update=short | {"seed": seed})
                theirs.append(
                    _train_stock(fairseq, for_stock, architecture, training, size.untimed, setup)
                )
                training = _with_batches_of(theirs[-1].tokens_an_update, training, spec)
                changes = speed | {"training": training, "architecture": architecture}
                plan.store.write_spec(
                    job := plan.store.add("timed", spec.model_copy(update=changes))
                )
                ours.append(process.call(_train, job.folder, job.spec, size.untimed, setup.on_gpu))
            megabytes = process.peak_megabytes()
        compared = _compare(f"training_{setup.device}_{name}", ours, theirs, megabytes, setup)
        yield compared
        if size.share_of_peak:
            shares = [outcome.share_of_peak for outcome in ours]
            details = "the ratio is our share of the rate of one large matrix product"
            stage = f"{compared.stage}_share"
            yield row(stage, shares, size.share_of_peak, megabytes, compared.agrees, details)


def _with_batches_of(target_pieces: float, training: Training, spec: TrainSpec) -> Training:
    """Under one limit our batches hold less padding, so our side would learn from more text."""
    mixture = Mixture(spec.mixture.folder, Vocabulary(spec.vocabulary.folder))
    batches = Batches(mixture, training)
    epoch = (batches.pairs(step, 0, 1)[0] for step in range(batches.updates_per_epoch))
    own = statistics.mean(sum(len(pair.target) + 1 for pair in batch) for batch in epoch)
    limit = round(training.batch_tokens * target_pieces / own)
    return training.model_copy(update={"batch_tokens": limit})


def _compare(
    stage: str, ours: list[Outcome], theirs: list[Outcome], mb: float, setup: Setup
) -> Row:
    ratios = [a.tokens_a_second / b.tokens_a_second for a, b in zip(ours, theirs, strict=True)]
    loop, peer = (
        Outcome(*map(statistics.mean, zip(*side, strict=True))) for side in (ours, theirs)
    )
    details = (
        f"{loop.tokens_a_second:,.0f} tokens a second, {loop.share_of_peak:.0%} of the "
        f"matrix-product rate; dev loss {loop.dev_loss:.3f} against {peer.dev_loss:.3f}, with "
        f"{loop.tokens_an_update:,.0f} and {peer.tokens_an_update:,.0f} tokens an update"
    )
    if setup.on_gpu:
        details += f"; {loop.gpu_megabytes:,.0f} MB on the GPU"
    agrees = abs(loop.dev_loss - peer.dev_loss) <= MOST_LOSS_APART
    return row(stage, ratios, 2 if setup.on_gpu else 1.5, mb, agrees, details)


def _binarise(fairseq: Fairseq, spec: TrainSpec, folder: Path) -> list[str]:
    vocabulary = Vocabulary(spec.vocabulary.folder)
    mixture = Mixture(spec.mixture.folder, vocabulary)
    segments = [segment for dev in spec.dev for segment in Corpus(dev.folder).segments(LANGS)]
    splits = {
        "train": [mixture[n] for n in range(len(mixture))],
        "valid": Framing(vocabulary, LANGS).pairs(segments, Tagging()),
    }
    by_side = {name: list(zip(*pairs, strict=True)) for name, pairs in splits.items()}
    return binarise(fairseq, by_side, vocabulary.symbols(LANGS), folder)


def _train(folder: Path, spec: TrainSpec, untimed: int, on_gpu: bool) -> Outcome:
    timed = timed_training(folder, on_gpu, untimed)
    symbols = len(Vocabulary(spec.vocabulary.folder).symbols(LANGS).target)
    assert spec.architecture
    done = operations(spec.architecture, symbols, timed)
    share = done / timed.seconds / product_rate(Device(gpus=int(on_gpu)))
    # The other side takes its turn on the same GPU.
    gc.collect()
    torch.cuda.empty_cache()
    updates = spec.training.max_updates - untimed
    rate, size = timed.target_pieces / timed.seconds, timed.target_pieces / updates
    return Outcome(rate, timed.dev_loss, size, share, timed.gpu_megabytes)


def _train_stock(
    fairseq: Fairseq,
    data: list[str],
    architecture: Architecture,
    training: Training,
    untimed: int,
    setup: Setup,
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
        f"--log-interval={untimed}",
        # Only at the end, as ours. It would otherwise validate after each epoch, on the clock.
        f"--validate-interval={training.max_updates}",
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
    return Outcome(statistics.harmonic_mean(rates, tokens), loss, statistics.mean(tokens))
