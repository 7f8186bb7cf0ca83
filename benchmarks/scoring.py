"""Scoring: how its time and memory grow with a test set, and with the length of a line.

python -m benchmarks.scoring 2000 20000 1x4000

`1x4000` is one line of 4,000 words. The outputs are news references with a fifth of their words
replaced.
"""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.inputs import LANGS, STUDIES, built, run_step, whole_pairs
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.store.files import Json, write_lines

NEWS = [f"newstest{year}_en_fr" for year in range(2009, 2015)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+")
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    config: Json = {"data": "public", "studies": [], "mirror": arguments.mirror}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        public = Plan.load(config, STUDIES, folder)
        pairs = [pair for name in NEWS for pair in whole_pairs(public, name, LANGS)]
        for size in arguments.sizes:
            for side, lang in enumerate(LANGS):
                lines = _sized([pair[side] for pair in pairs], size)
                write_lines(folder / f"{size}.{lang}", lines)
            write_lines(outputs := folder / f"{size}.out", map(_with_errors, lines))
            exam = {"path": f"{folder}/{size}.{{lang}}", "langs": LANGS, "role": "test"}
            rival = {"direction": "-".join(LANGS), "outputs": {"exam": str(outputs)}}
            scored_only = {"corpora": {"exam": exam}, "systems": {"rival": rival}}
            plan = Plan.load(config | scored_only, STUDIES, folder)
            score = targets.resolve(plan, "scores/rival/exam.json").file.artefact
            for source in score.upstream():
                built(plan, source)
            cost = run_step(plan, score)
            print(f"{size}: {cost.cpu_seconds:.1f} CPU seconds, {cost.megabytes:,.0f} MB")


def _sized(sentences: list[str], size: str) -> list[str]:
    lines, _, length = size.partition("x")
    if not length:
        return list(islice(cycle(sentences), int(lines)))
    words = cycle(" ".join(sentences).split())
    return [" ".join(islice(words, int(length))) for _ in range(int(lines))]


def _with_errors(line: str) -> str:
    random, words = Random(line), line.split()
    return " ".join(random.choice(words) if random.random() < 0.2 else word for word in words)


if __name__ == "__main__":
    main()
