"""Whole runs of many small jobs, against the release 0.1.0 from this repository's history."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import PEER_PYTHON, ROOT, Row, Run, Setup, row, run
from mtadapt.store.tsv import read_tsv

RELEASE = "32caed7"
TABLE, AUDITED = "results/tables/table6.tsv", "results/audit/corpora.tsv"


def demo_rows(setup: Setup) -> Iterator[Row]:
    """The demo's Table 6 from nothing on two cores, and a second run with nothing to do."""
    demo = partial(_snakemake, TABLE, 2, "data=demo", "budget=demo")
    ours, theirs, again, agrees = [], [], [], True
    for own, released in _folders(setup):
        theirs.append(demo(tree=_release(setup), folder=released))
        ours.append(demo(tree=ROOT, folder=own))
        again.append(demo(tree=ROOT, folder=own))
        agrees &= _ids(own / TABLE) == _ids(released / TABLE)
    yield _row("demo", ours, theirs, 1.5, agrees)
    idle = all("Nothing to be done" in timed.output for timed in again)
    details = f"{median(timed.seconds for timed in again):.1f} s"
    yield row("demo_again", [], None, again[-1].megabytes, idle, details)


def audit_rows(setup: Setup) -> Iterator[Row]:
    """On one core. The release also audits the corpora that the study does not use."""
    config = ["data=public", "budget=laptop", "studies=[lisn_biomedical]"]
    config += [f"mirror={setup.mirror}"] if setup.mirror else []
    audit = partial(_snakemake, "results/audit.html", 1, *config)
    ours, theirs, agrees = [], [], True
    for own, released in _folders(setup):
        theirs.append(audit(tree=_release(setup), folder=released))
        ours.append(audit(tree=ROOT, folder=own))
        audited, before = (set(_ids(folder / AUDITED)) for folder in (own, released))
        agrees &= "medline" in audited and audited <= before
    yield _row("audit", ours, theirs, 4, agrees)


def _folders(setup: Setup) -> Iterator[tuple[Path, Path]]:
    for number in range(setup.rounds):
        yield setup.scratch / f"ours{number}", setup.scratch / f"released{number}"


def _release(setup: Setup) -> Path:
    tree, archive = setup.scratch / "release", setup.scratch / "release.tar"
    if not tree.exists():
        run("git", "archive", "--output", archive, RELEASE, cwd=ROOT)
        shutil.unpack_archive(archive, tree)
        run(sys.executable, "-m", "compileall", "-q", tree / "workflow")
    return tree


def _snakemake(target: str, cores: int, *config: str, tree: Path, folder: Path) -> Run:
    command = [PEER_PYTHON, "-m", "snakemake", target, "--snakefile", tree / "Snakefile"]
    command += ["--directory", folder, "--cores", cores, "--config", *config]
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return run(*command, preexec_fn=partial(os.sched_setaffinity, 0, allowed))


def _ids(table: Path) -> list[str]:
    return [cells[0] for cells in read_tsv(table)]


def _row(stage: str, ours: list[Run], theirs: list[Run], target: float, agrees: bool) -> Row:
    ratios = [released.seconds / own.seconds for own, released in zip(ours, theirs, strict=True)]
    own, released = (median(timed.seconds for timed in side) for side in (ours, theirs))
    details = f"{own:.0f} s against {released:.0f} s"
    return row(stage, ratios, target, ours[-1].megabytes, agrees, details, theirs[-1].megabytes)
