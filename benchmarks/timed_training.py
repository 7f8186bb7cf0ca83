"""Running the product's own training step, with a clock on its loop."""

import shutil
import time
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import torch

from mtadapt.config.schema.training import Architecture
from mtadapt.device import Device
from mtadapt.models.protocols import Dimensions
from mtadapt.models.torch_device import precision_of
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job
from mtadapt.training.loop import TrainingLoop


class Timed(NamedTuple):
    seconds: float
    source_pieces: int
    target_pieces: int
    dev_loss: float
    gpu_megabytes: float


def timed_training(folder: Path, on_gpu: bool, skipped: int) -> Timed:
    """Of the job that is planned in `folder`, but for its first updates. It selects by loss."""
    stock, moments, loops = TrainingLoop._update, list[float](), list[TrainingLoop]()

    def update(loop: TrainingLoop) -> None:
        if loop._state.step == 0 == skipped:
            moments.append(time.perf_counter())
        stock(loop)
        if loop._state.step + 1 in (skipped, loop._last_step):
            # This waits for the card, which the host is otherwise ahead of.
            loop._read_loss()
            moments.append(time.perf_counter())
            loops[:] = [loop]

    job = Job(folder, gpus=int(on_gpu))
    try:
        with mock.patch.object(TrainingLoop, "_update", update):
            run_step(job)
        loss = job.result()["validations"][-1]["loss"]
        # Counted afterwards, as that would hold up a card.
        loop = loops.pop()
        steps = range(skipped, loop._last_step)
        pairs = [pair for step in steps for batch in loop._pairs(step) for pair in batch]
    finally:
        shutil.rmtree(folder)
    sources, targets = (sum(len(pair[side]) + 1 for pair in pairs) for side in (0, 1))
    on_card = torch.cuda.max_memory_allocated() / 2**20 if on_gpu else 0
    start, end = moments
    return Timed(end - start, sources, targets, loss, on_card)


def product_rate(device: Device) -> float:
    """Operations a second in a large square product, by the faster of torch and NumPy."""
    size, precision = 8192 if device.on_gpu else 1024, precision_of(device)
    matrix = torch.randn(size, size, dtype=precision, device=device.torch_name)
    is_plain = not device.on_gpu and precision is torch.float32
    times = []
    matrices: list[Any] = [matrix, matrix.numpy()] if is_plain else [matrix]
    for operand in matrices * 10:
        start = time.perf_counter()
        float((operand @ operand)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * size**3 / min(times)


def operations(
    shape: Dimensions | Architecture, symbols: int, timed: Timed, passes: int = 3
) -> int:
    """Of the products with weights. Padding and attention are not counted."""
    square, wide = shape.width**2, 2 * shape.width * shape.feed_forward
    per_source = shape.encoder_layers * (4 * square + wide) + shape.decoder_layers * 2 * square
    per_target = shape.decoder_layers * (6 * square + wide) + shape.width * symbols
    return 2 * passes * (timed.source_pieces * per_source + timed.target_pieces * per_target)
