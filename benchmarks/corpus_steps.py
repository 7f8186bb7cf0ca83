"""Time and peak memory of each step from a gzipped pair of files to binarised data.

python benchmarks/corpus_steps.py --mirror ../shared/data 500000 5000000
"""

import argparse
import gzip
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from mtadapt.corpora.corpus import Corpus
from mtadapt.plan.plan import Plan
from mtadapt.store.artefacts import Artefact, with_upstream

STUDIES = Path(__file__).resolve().parent.parent / "studies"
LANGS = ["en", "fr"]
LONG, SHORT = ["medline", "newstest2012_en_fr", "newstest2013_en_fr"], ["tatoeba_en_fr"]
DEV = "medline19_en2fr"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    print("pairs\tstep\tseconds\tcpu_seconds\tpairs_a_cpu_second\tpeak_mb")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            for step, cost in measure(size, arguments.mirror, Path(folder)):
                figures = (*cost[:2], size / cost.cpu_seconds, cost.megabytes)
                print(size, step, *map(round, figures), sep="\t", flush=True)


def measure(size: int, mirror: str | None, folder: Path) -> Iterator[tuple[str, Cost]]:
    config = {"data": "public", "budget": "paper", "studies": [], "mirror": mirror}
    write_pairs(size, Plan(config, STUDIES, folder), folder)
    own = {
        "corpora": {"large": {"path": f"{folder}/large.{{lang}}.gz", "langs": LANGS}},
        "systems": {"large": {"direction": "en-fr", "train": ["large"], "dev": [DEV]}},
    }
    plan = Plan(config | own, STUDIES, folder)
    mixture = plan.models.mixture(plan.trained["large"])
    for artefact in with_upstream([mixture, plan.corpora.surveyed("large")]):
        cost = run(plan, artefact)
        if artefact.context["name"] == "large":
            yield artefact.stage, cost


def write_pairs(size: int, plan: Plan, folder: Path) -> None:
    """Each is two real pairs joined, so that nearly all differ and pass the filters."""
    pools = [[pair for name in names for pair in read(plan, name)] for names in (LONG, SHORT)]
    for side, lang in enumerate(LANGS):
        random = Random(0)
        lines = (" ".join(random.choice(pool)[side] for pool in pools) + "\n" for _ in range(size))
        with gzip.open(folder / f"large.{lang}.gz", "wt", 1, "utf-8") as file:
            file.writelines(lines)


def read(plan: Plan, name: str) -> list[tuple[str, ...]]:
    imported = plan.corpora.imported(name)
    for artefact in with_upstream([imported]):
        run(plan, artefact)
    return [segment.texts for segment in Corpus(imported.folder).segments() if not segment.heading]


def run(plan: Plan, artefact: Artefact) -> Cost:
    plan.store.write_spec(artefact)
    step = ["-m", "mtadapt", "step", str(artefact.manifest), "--log", os.devnull]
    start = time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawn(sys.executable, [sys.executable, *step], os.environ), 0
    )
    if status:
        sys.exit(f"{artefact.folder} failed")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


if __name__ == "__main__":
    main()
