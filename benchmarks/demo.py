"""The demo's Table 6 from nothing on two cores, and a second run with nothing to do. No peer."""

import sys
from collections.abc import Iterator

from benchmarks.measuring import ROOT, Row, Setup, row, run

TABLE = "results/tables/table6.tsv"
STAGES = ("demo", "demo_again")


def rows(setup: Setup) -> Iterator[Row]:
    command = [sys.executable, "-m", "snakemake", TABLE, "--snakefile", ROOT / "Snakefile"]
    command += ["--cores", 2, "--config", "data=demo", "budget=demo"]
    folders = [setup.scratch / str(number) for number in range(setup.rounds)]
    rounds = [[run(*command, "--directory", folder) for _ in STAGES] for folder in folders]
    same = len({(folder / TABLE).read_bytes() for folder in folders}) == 1
    idle = all("Nothing to be done" in again.output for _, again in rounds)
    for stage, runs in zip(STAGES, zip(*rounds, strict=True), strict=True):
        details = f"{', '.join(f'{timed.seconds:.1f}' for timed in runs)} seconds"
        yield row(stage, [], None, runs[-1].megabytes, same and idle, details)
