"""Training speed of architectures, on random sentences.

python benchmarks/architectures.py --budget paper deep hybrid
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import torch

from mtadapt.encoding.pairs import Pair
from mtadapt.encoding.symbols import EOS, UNK, Symbols
from mtadapt.nmt.batches import collate
from mtadapt.nmt.device import visible_gpus
from mtadapt.nmt.models import build_trainer
from mtadapt.nmt.settings import Architecture, Training
from mtadapt.nmt.workers import Team, Worker, run_workers
from mtadapt.plan.layers import Layers
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.base import overlay

STUDIES = Path(__file__).resolve().parent.parent / "studies"
SENTENCE_PIECES = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architectures", nargs="+")
    parser.add_argument("--budget", default="paper")
    parser.add_argument("--batch-tokens", type=int, default=8192)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    team = Team(size=1, on_gpus=visible_gpus() > 0, threads=1, mixed_precision=True)
    run_workers(lambda worker: compare(arguments, worker), team)


def compare(arguments: argparse.Namespace, worker: Worker) -> None:
    layers = Layers.load({"budget": arguments.budget, "data": "none"}, STUDIES)
    pieces = [f"piece{n}" for n in range(layers.budget.subwords.size)]
    shape = (arguments.batch_tokens // SENTENCE_PIECES, 2, SENTENCE_PIECES - 1)
    sentences = torch.randint(UNK + 1, len(pieces), shape).tolist()
    sample = collate([Pair([*source, EOS], [*target, EOS]) for source, target in sentences])
    training = Training(**schema.Training().model_dump())
    symbols, scratch = Symbols(pieces, pieces), Path(tempfile.gettempdir())
    trainers = {
        name: build_trainer(["de", "en"], symbols, named(name, layers), training, worker, scratch)
        for name in arguments.architectures
    }
    seconds: dict[str, list[float]] = {name: [] for name in trainers}
    # They take turns, so that a busy machine slows them alike. The first round warms up.
    for _ in range(1 + arguments.rounds):
        for name, trainer in trainers.items():
            start = time.perf_counter()
            float(trainer.train_step([sample])["loss"])
            seconds[name].append(time.perf_counter() - start)
    for name, times in seconds.items():
        rate = sample["ntokens"] / statistics.median(times[1:])
        print(f"{name}\t{rate:,.0f} target tokens a second on {worker.device}, {worker.precision}")


def named(name: str, layers: Layers) -> Architecture:
    tables = [layer.architectures for _, layer in layers.by_owner()]
    return Architecture(**overlay(*(table[name].stated() for table in tables if name in table)))


if __name__ == "__main__":
    main()
