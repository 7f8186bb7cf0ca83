"""Memory and time to ask for. These are generous estimates, not measurements at full size."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

from mtadapt.store.artefacts import Artefact
from mtadapt.store.stages import MODEL_STAGES

# What one GPU sustains, in operations a minute: about a quarter of a V100's mixed-precision peak.
GPU_OPERATIONS = 25e12 * 60
CPU_OPERATIONS = 25e9 * 60
# Small models are bound by Python instead.
MOST_UPDATES_A_MINUTE = 300
USUAL_PIECES = 32_000
BYTES_PER_PARAMETER = 40
BYTES_PER_LOADED_PARAMETER = 16


class Cost(NamedTuple):
    sized_by: tuple[str, ...]
    """The inputs whose size counts."""
    megabytes: int = 1000
    megabytes_per_input_mb: float = 0
    minutes_per_input_gb: float = 30


_COSTS = {
    # Compressed input grows about fourfold.
    "import": Cost(("text",), minutes_per_input_gb=60),
    "section": Cost(("corpus",)),
    "select": Cost(("corpus",)),
    "language_id": Cost(("corpora",), 2000),
    "clean": Cost(("corpus",), 2500, 0.3, 60),
    "retrieve": Cost(("pool", "queries"), 3000, 1, 2000),
    "gather": Cost(("corpora", "parallel"), 1000, 1),
    "merge": Cost(("shards",)),
    "survey": Cost(("corpus",)),
    "overlap": Cost(("corpus",), minutes_per_input_gb=60),
    "pool": Cost(("corpora",), 1000, 0.5),
    "language_models": Cost(("seeds",), 2000, 60, 300),
    "rate_domain": Cost(("corpus",), 4000, 0, 120),
    "rate_pairs": Cost(("corpus",), 6000, 0, 600),
    "rank": Cost(("corpus",), 1000, 0.2),
    "import_model": Cost(("checkpoint",), 3000, 4),
    "measure": Cost(("vocabulary",), 2000),
    "vocabulary": Cost(("corpora",), 6000, 0.2, 120),
    "encode": Cost(("corpus",), 1500, 0, 60),
    "tag": Cost(("parts",), 1000, 1),
    "embed": Cost(("corpus",), 6000, 0, 600),
    # The shard, and room for it to grow as it is read.
    "search": Cost(("shard",), 3000, 2.5, 0),
    "neighbours": Cost(("searches",), 1000, 0, 20),
    "prime": Cost(("mixture", "neighbours"), 1500, 2),
    "adapt": Cost(("store",), 1000, 0.5),
    "spell": Cost(("mixture",), 1000, 8, 1500),
    "train": Cost(("mixture",), 3000, 8, 30),
    "backtranslate": Cost(("corpus",), 6000, 0, 3000),
    "decode": Cost(("corpus",), 6000, 0, 3000),
}
LEAST_MINUTES = 15


def memory_mb(artefact: Artefact, gpus: int) -> int:
    cost = _COSTS[artefact.stage]
    needed = cost.megabytes + cost.megabytes_per_input_mb * _input_mb(artefact)
    # A checkpoint is loaded whole, with its optimiser state.
    needed += sum(
        _parameters(model) * BYTES_PER_LOADED_PARAMETER / 1e6
        for model in artefact.inputs.get("model", [])
        if isinstance(model, Artefact)
    )
    if artefact.stage == "train":
        # Each worker holds the model and the index of the data.
        needed = (needed + _parameters(artefact) * BYTES_PER_PARAMETER / 1e6) * max(gpus, 1)
    return ceil(needed)


def minutes(artefact: Artefact, gpus: int) -> int:
    input_gb: float = _input_mb(artefact) / 1000 / artefact.settings.get("shards", 1)
    needed = LEAST_MINUTES + _COSTS[artefact.stage].minutes_per_input_gb * input_gb
    if artefact.stage == "train":
        computing = training_operations(artefact) / (gpus * GPU_OPERATIONS or CPU_OPERATIONS)
        updates = artefact.settings["training"]["max_updates"]
        needed += max(computing, updates / MOST_UPDATES_A_MINUTE)
    if artefact.stage == "search":
        # Each float of a query meets that float of every key. A shard of width 1,024 is assumed.
        products = _input_mb(artefact) * _input_mb(artefact, ["queries"]) * (1e6 / 4) ** 2 / 1024
        needed += 2 * products / (GPU_OPERATIONS / 5 if gpus else CPU_OPERATIONS)
    return ceil(needed)


def training_operations(artefact: Artefact) -> float:
    """If it runs to its last update."""
    training = artefact.settings["training"]
    tokens = training["batch_tokens"] * training["batches_per_update"] * training["max_updates"]
    return float(6 * _parameters(artefact) * tokens)


def _parameters(training: Artefact) -> float:
    if training.stage == "import_model":
        # At most: the file may hold an optimiser's state too.
        return _input_mb(training) * 1e6 / 4
    if not (size := training.settings.get("architecture")):
        return _parameters(next(a for a in training.upstream() if a.stage in MODEL_STAGES))
    width, layers = size["width"], size["encoder_layers"] + size["decoder_layers"]
    attentions = layers + size["decoder_layers"]
    pieces = training.input("vocabulary").settings.get("size", USUAL_PIECES)
    return float(width * (4 * width * attentions + 2 * size["feed_forward"] * layers + 2 * pieces))


def _input_mb(artefact: Artefact, roles: Sequence[str] = ()) -> float:
    """Inputs that are not made yet count as empty. Snakemake asks again before it submits."""
    total = 0
    for role in roles or _COSTS[artefact.stage].sized_by:
        for source in artefact.inputs.get(role, []):
            files: list[Path] = (
                list(source.folder.glob("[!.]*")) if isinstance(source, Artefact) else [source.path]
            )
            total += sum(file.stat().st_size for file in files if file.is_file())
    return total / 1e6
