"""Training speed of architectures, on random sentences.

python -m benchmarks.architectures --budget paper deep hybrid
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from functools import partial

import torch

from benchmarks.inputs import STUDIES
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import OwnProcess
from mtadapt.config.layers import Layers
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.device import Device, count_gpus
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import UNK, Symbols
from mtadapt.families.fairseq.family import FAMILY
from mtadapt.families.fairseq.hybrid.on_lstm import OrderedNeurons
from mtadapt.models.protocols import Start, Worker
from mtadapt.training.updates import Updates
from mtadapt.training.workers import work_as
from tests.plain_on_lstm import plain_on_lstm

SENTENCE_PIECES = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architectures", nargs="+")
    parser.add_argument("--budget", default="paper")
    parser.add_argument("--batch-tokens", type=int, default=8192)
    parser.add_argument("--rounds", type=int, default=5)
    worker = Worker(Device(gpus=min(count_gpus(), 1), mixed_precision=True))
    for name, speeds in work_as(partial(rates, **vars(parser.parse_args())), worker).items():
        print(f"{name}\t{statistics.median(speeds):,.0f} target tokens a second")


def rows(setup: Setup) -> Iterator[Row]:
    names, rounds = ["deep", "hybrid"], 5 * setup.rounds
    work = partial(rates, architectures=names, budget="paper", batch_tokens=8192, rounds=rounds)
    worker = Worker(Device(gpus=int(setup.on_gpu), mixed_precision=True, fast_path=True))
    with OwnProcess() as process:
        found, megabytes = process.call(work_as, work, worker), process.peak_megabytes()
        error = process.call(work_as, _largest_error, worker)
    ratios = [hybrid / deep for deep, hybrid in zip(*found.values(), strict=True)]
    details = f"the ON-LSTM's outputs and gradients are within {error:.0e} of the plain ones"
    yield row(f"training_{setup.device}_hybrid", ratios, 0.5, megabytes, error < 1e-4, details)


def _largest_error(worker: Worker) -> float:
    """In float32 on the device, as a share of each tensor's largest value."""
    device = worker.device.torch_name
    layer = OrderedNeurons(512, 128, bidirectional=True).to(device)
    inputs, weighting = torch.randn(2, SENTENCE_PIECES, 4, 512, device=device)
    inputs.requires_grad_()
    ours = layer(inputs, inputs.new_ones(inputs.shape[:2]))
    plain = torch.stack([plain_on_lstm(layer, sentence) for sentence in inputs.unbind(1)], 1)
    both = (
        (outputs, *torch.autograd.grad(outputs, (inputs, *layer.parameters()), weighting))
        for outputs in (ours, plain)
    )
    return max(float((a - b).abs().max() / b.abs().max()) for a, b in zip(*both, strict=True))


def rates(
    worker: Worker, architectures: list[str], budget: str, batch_tokens: int, rounds: int
) -> dict[str, list[float]]:
    layers = Layers.load({"budget": budget, "data": "none"}, STUDIES)
    pieces = [f"piece{n}" for n in range(layers.budget.subwords.size)]
    shape = (batch_tokens // SENTENCE_PIECES, 2, SENTENCE_PIECES - 1)
    sentences = torch.randint(UNK + 1, len(pieces), shape).tolist()
    batch = [Pair(*sides) for sides in sentences]
    training, symbols = Training(), Symbols(pieces, pieces)
    learners = {
        name: FAMILY.learner(Start(["de", "en"], symbols, named(name, layers)), training, worker)
        for name in architectures
    }
    updates = {name: Updates(learner, worker, [batch]) for name, learner in learners.items()}
    found: dict[str, list[float]] = {name: [] for name in learners}
    # They take turns, so that a busy machine slows them alike. The first round warms up.
    for _ in range(1 + rounds):
        for name, update in updates.items():
            start = time.perf_counter()
            update.take(update.collate([batch]))
            update.loss()
            found[name].append(len(batch) * SENTENCE_PIECES / (time.perf_counter() - start))
    return {name: speeds[1:] for name, speeds in found.items()}


def named(name: str, layers: Layers) -> Architecture:
    return Architecture(**layers.read(None, "architectures", name).plain())


if __name__ == "__main__":
    main()
