"""What padding to a few shapes costs in an epoch of Medline: python -m benchmarks.shapes MIRROR"""

import argparse
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import DEV, STUDIES, build
from benchmarks.measuring import RESULTS
from mtadapt.device import Device
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.models.bundle import family_named
from mtadapt.models.protocols import Start, Worker
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.training.batches import Batches
from mtadapt.training.shapes import positions
from mtadapt.training.updates import Updates

_ON_MEDLINE = {"train": ["medline"], "dev": [DEV]}
SYSTEMS = {
    "t5": {"direction": "en-fr", "pretrained": "google-t5/t5-small"},
    "from_scratch": {"direction": "en-fr", **_ON_MEDLINE},
    "fine_tuned": {"from": "t5", **_ON_MEDLINE},
}


class _AsOnACard(Worker):
    pads_batches = True


class Epoch(NamedTuple):
    batches: int
    plain_shapes: int
    shapes: int
    pieces: int
    plain_positions: int
    positions: int


def epoch_of(system: str, mirror: str, results: Path = RESULTS) -> Epoch:
    config = {"data": "public", "budget": "gpu", "studies": [], "mirror": mirror}
    plan = Plan.load(config | {"systems": SYSTEMS}, STUDIES, results)
    job = plan.models.model(plan.trained[system])
    build(plan, job.upstream())
    spec, worker = job.spec, _AsOnACard(Device(fast_path=True))
    assert isinstance(spec, TrainSpec)
    vocabulary = Vocabulary(spec.vocabulary.folder)
    batches = Batches(Mixture(spec.mixture.folder, vocabulary), spec.training)
    parent = spec.parent.path if spec.parent else None
    start = Start(spec.langs, vocabulary.symbols(spec.langs), spec.architecture, parent)
    learner = family_named(spec.family).learner(start, spec.training, worker)
    steps = range(batches.updates_per_epoch)
    epoch = list(chain.from_iterable(batches.pairs(step, 0, 1) for step in steps))
    padded = Updates(learner, worker, epoch).collate(epoch)
    examples = map(learner.example, chain.from_iterable(epoch))
    return Epoch(
        len(padded),
        len({batch.plain().shape for batch in padded}),
        len({batch.shape for batch in padded}),
        sum(len(example.source) + len(example.inputs) for example in examples),
        sum(positions(batch.plain().shape) for batch in padded),
        sum(positions(batch.shape) for batch in padded),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror")
    mirror = parser.parse_args().mirror
    for system in ("from_scratch", "fine_tuned"):
        epoch = epoch_of(system, mirror)
        padding, plain = epoch.positions - epoch.pieces, epoch.plain_positions - epoch.pieces
        print(
            f"{system}: {epoch.batches} batches, {epoch.shapes} shapes in place of "
            f"{epoch.plain_shapes}, {epoch.positions / epoch.plain_positions - 1:.1%} more "
            f"positions, {padding / plain - 1:.1%} more padding ({plain / epoch.pieces:.1%} of "
            "the pieces before)"
        )


if __name__ == "__main__":
    main()
