"""Our training step against Seq2SeqTrainer, on the same pairs and in as many updates."""

from collections.abc import Iterator
from math import ceil
from statistics import mean, median

import torch

from benchmarks.inputs import build
from benchmarks.measuring import Row, Setup, row
from benchmarks.peers import plain_transformers as peer
from benchmarks.processes import OwnProcess, apart
from benchmarks.real_models import inputs
from benchmarks.real_models.inputs import Model, Pairs
from benchmarks.timed_training import Timed, operations, product_rate, timed_training
from mtadapt.device import Device
from mtadapt.models.protocols import Dimensions
from mtadapt.models.torch_device import precision_of
from mtadapt.steps.models.training import _batches
from mtadapt.store.files import Json, read_manifest

METHODS = {"full": (3e-4, None), "lora": (1e-3, 16)}
"""The rate and the rank."""
DEV_PAIRS, WARMUP_UPDATES = 24, 2
MOST_LOSS_APART = 0.03
"""As a share of the peer's dev loss."""


def rows(setup: Setup) -> Iterator[Row]:
    for model in inputs.models(setup):
        for method in METHODS:
            yield from _compare(model, method, setup)


def recipe(method: str, train: str, dev: str, seed: int = 1, epochs: int = 1) -> Json:
    """A config with the system `child`."""
    lr, rank = METHODS[method]
    training = {
        "lr": lr,
        "warmup_updates": WARMUP_UPDATES,
        "lora": rank and {"rank": rank},
        "max_epochs": epochs,
        "dropout": 0,
        "validate_every": 10**6,
        "select": "loss",
        "seed": seed,
        "adam_betas": [0.9, 0.999],
    }
    return {
        "corpora": {"pairs": {"path": train}, "dev": {"path": dev, "role": "dev"}},
        "systems": {
            "child": {"from": "parent", "train": ["pairs"], "dev": ["dev"], "training": training}
        },
        "resources": {"fast_path": True},
    }


def peer_settings(method: str, pairs: int, updates: int, setup: Setup) -> peer.Settings:
    device, (lr, rank) = Device(gpus=int(setup.on_gpu), mixed_precision=True), METHODS[method]
    has_bf16 = precision_of(device) is torch.bfloat16
    return peer.Settings(ceil(pairs / updates), lr, WARMUP_UPDATES, rank, has_bf16, setup.on_gpu)


def _compare(model: Model, method: str, setup: Setup) -> Iterator[Row]:
    pairs, dev = (
        inputs.training_pairs(model, setup, model.pairs),
        inputs.dev_pairs(model, setup, DEV_PAIRS),
    )
    paths = [
        inputs.written(text, setup.scratch / name)
        for text, name in ((pairs, "train"), (dev, "dev"))
    ]
    files, ours, theirs = str(inputs.published_files(model, setup)), [], []
    with OwnProcess() as process, OwnProcess() as rival:
        for seed in range(1, setup.rounds + 1):
            plan = inputs.plan_of(
                model, setup, recipe(method, paths[0], paths[1], seed, model.epochs)
            )
            build(plan, (job := plan.models.model(plan.trained["child"])).upstream())
            plan.store.write_spec(job)
            epoch = _batches(job.spec).updates // model.epochs  # type: ignore[arg-type]
            settings = peer_settings(method, len(pairs), epoch, setup)._replace(epochs=model.epochs)
            skipped = epoch if model.epochs > 1 else 0
            ours.append(process.call(timed_training, job.folder, setup.on_gpu, skipped))
            theirs.append(rival.call(_train_peer, files, pairs, dev, settings._replace(seed=seed)))
        megabytes, peers_megabytes = process.peak_megabytes(), rival.peak_megabytes()
        usual, _ = rival.call(_train_peer, files, pairs, dev[:1], settings._replace(is_tuned=False))
    rate, _ = apart(product_rate, Device(gpus=int(setup.on_gpu), mixed_precision=True))
    seconds = median(run.seconds for run in ours)
    share = _operations(model, method, ours[0], setup) / seconds / rate
    losses = mean(run.dev_loss for run in ours), mean(loss for _, loss in theirs)
    details = (
        f"{ours[0].target_pieces / seconds:,.0f} target tokens a second, {share:.0%} of the "
        f"matrix-product rate; dev loss {losses[0]:.3f} against {losses[1]:.3f}; "
        f"{usual / seconds:.2f} times the peer's defaults, in one turn"
    ) + f"; {ours[-1].gpu_megabytes:,.0f} MB on the GPU" * setup.on_gpu
    yield row(
        f"{method}_{model.name}_{setup.device}",
        [peers / run.seconds for run, (peers, _) in zip(ours, theirs, strict=True)],
        model.target,
        megabytes,
        abs(losses[0] / losses[1] - 1) <= MOST_LOSS_APART,
        details,
        peers_megabytes,
    )


def _train_peer(
    files: str, pairs: Pairs, dev: Pairs, settings: peer.Settings
) -> tuple[float, float]:
    model, times = peer.fine_tune(files, pairs, settings)
    skipped = (len(times) - 1) // settings.epochs if settings.epochs > 1 else 0
    return times[-1] - times[skipped], peer.loss(
        model, peer.transformers.AutoTokenizer.from_pretrained(files), dev
    )


def _operations(model: Model, method: str, timed: Timed, setup: Setup) -> int:
    """LoRA needs no gradient of the weights, and its own small products are not counted."""
    bundle = read_manifest(inputs.bundle_of(model, setup) / "bundle.json")
    shape = Dimensions(*(bundle[name] for name in Dimensions._fields))
    return operations(shape, bundle["target_symbols"], timed, 2 if METHODS[method][1] else 3)
