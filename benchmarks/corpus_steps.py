"""Time and peak memory of each step from a gzipped pair of files to binarised data.

python -m benchmarks.corpus_steps 500000 5000000
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import large_plan, run_step
from benchmarks.measuring import Run
from mtadapt.store.artefacts import with_upstream


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    print("pairs\tstep\tseconds\tcpu_seconds\tpairs_a_cpu_second\tpeak_mb")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            for step, cost in measure(size, arguments.mirror, Path(folder)):
                figures = (cost.seconds, cost.cpu_seconds, size / cost.cpu_seconds, cost.megabytes)
                print(size, step, *map(round, figures), sep="\t", flush=True)


def measure(size: int, mirror: str | None, folder: Path) -> Iterator[tuple[str, Run]]:
    plan = large_plan(size, mirror, folder)
    mixture = plan.models.mixture(plan.trained["large"])
    for artefact in with_upstream([mixture, plan.corpora.surveyed("large")]):
        cost = run_step(plan, artefact)
        if artefact.name == "large":
            yield artefact.stage.name, cost


if __name__ == "__main__":
    main()
