"""Whether ten times the input costs ten times as much, in whole training and decoding jobs.

python -m benchmarks.real_models.scaling --mirror DIR
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.inputs import build, run_step_again
from benchmarks.measuring import Run, Setup
from benchmarks.real_models import inputs
from benchmarks.real_models.fine_tuning import DEV_PAIRS, recipe
from benchmarks.real_models.inputs import Model
from mtadapt.plan import targets
from mtadapt.store.files import Json

TIMES = (1, 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror")
    model = inputs.MODELS["cpu"][0]._replace(pairs=60, lines=30)
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(parser.parse_args().mirror, 1, False, Path(scratch))
        for times in TIMES:
            for work, cost in measure(model, times, setup).items():
                print(f"{work}: {cost.cpu_seconds:.1f} s, {cost.megabytes:,.0f} MB", flush=True)


def measure(model: Model, times: int, setup: Setup) -> dict[str, Run]:
    pairs, lines = times * model.pairs, times * model.lines
    texts = {
        "train": inputs.training_pairs(model, setup, pairs),
        "dev": inputs.dev_pairs(model, setup, DEV_PAIRS),
        "test": inputs.training_pairs(model, setup, lines, seed=1),
    }
    train, dev, test = (
        inputs.written(text, setup.scratch / f"{name}{times}") for name, text in texts.items()
    )
    tested = {"corpora": {"test": {"path": test, "role": "test"}}}
    return {
        f"training on {pairs:,} pairs": _cost(
            "models/child/bundle.json", recipe("full", train, dev), model, setup
        ),
        f"translating {lines:,} lines": _cost("translations/parent/test.txt", tested, model, setup),
    }


def _cost(target: str, config: Json, model: Model, setup: Setup) -> Run:
    plan = inputs.plan_of(model, setup, config)
    build(plan, (job := targets.resolve(plan, target).file.artefact).upstream())
    try:
        return run_step_again(plan, job)
    finally:
        shutil.rmtree(job.folder)


if __name__ == "__main__":
    main()
