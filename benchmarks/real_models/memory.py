"""The peak memory of a whole training job, and whether memory grows as it goes on.

python -m benchmarks.real_models.memory t5_base full lora --mirror DIR
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import torch

from benchmarks.inputs import build
from benchmarks.measuring import Setup
from benchmarks.processes import apart
from benchmarks.real_models import inputs
from benchmarks.real_models.fine_tuning import DEV_PAIRS, METHODS, recipe
from mtadapt.steps.runner import run_step
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.training.loop import TrainingLoop


def main() -> None:
    models = {model.name: model for model in inputs.MODELS["cpu"]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help=f"{' or '.join(models)}, or a model's folder")
    parser.add_argument("methods", nargs="+", choices=list(METHODS))
    parser.add_argument("--updates", type=int, default=4)
    parser.add_argument("--batch-tokens", type=int, default=700)
    parser.add_argument("--bfloat16", action="store_true", help="even where the CPU emulates it")
    parser.add_argument("--mirror")
    given = parser.parse_args()
    model = models.get(given.model) or inputs.Model("own", given.model, 0, 0)
    training = {"max_updates": given.updates, "batch_tokens": given.batch_tokens}
    for method in given.methods:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(given.mirror, 1, False, Path(scratch))
            resident, peak = measure(model, method, training, given.bfloat16, setup)
        tenths = resident[len(resident) // 10 :: max(len(resident) // 10, 1)]
        print(
            f"{method}: peak {peak:,.0f} MB; after each tenth of the updates:", *tenths, flush=True
        )


def measure(
    model: inputs.Model, method: str, training: Json, in_bfloat16: bool, setup: Setup
) -> tuple[list[int], float]:
    """With the usual validations by BLEU, in the middle and at the end."""
    texts = {
        "train": inputs.training_pairs(model, setup, inputs.PAIRS_FOR_MEMORY),
        "dev": inputs.dev_pairs(model, setup, DEV_PAIRS),
    }
    train, dev = (inputs.written(pairs, setup.scratch / name) for name, pairs in texts.items())
    usual = {"select": "bleu", "max_epochs": 100, "validate_every": training["max_updates"] // 2}
    overrides = {"systems": {"child": {"training": training | usual}}}
    plan = inputs.plan_of(model, setup, recipe(method, train, dev), overrides)
    build(plan, (job := plan.models.model(plan.trained["child"])).upstream())
    plan.store.write_spec(job)
    try:
        return apart(_train, job.folder, in_bfloat16)
    finally:
        shutil.rmtree(job.folder)


def _train(folder: Path, in_bfloat16: bool) -> list[int]:
    resident, stock = [], TrainingLoop._update

    def update(loop: TrainingLoop) -> None:
        stock(loop)
        (kilobytes,) = re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())
        resident.append(int(kilobytes) // 1024)

    has_bfloat16 = mock.patch.object(torch.cpu, "_is_avx512_bf16_supported", lambda: in_bfloat16)
    with has_bfloat16, mock.patch.object(TrainingLoop, "_update", update):
        run_step(Job(folder))
    return resident


if __name__ == "__main__":
    main()
