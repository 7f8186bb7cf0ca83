"""Tiny jobs that run one after another in a single SLURM job, and so wait in the queue once."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mtadapt.cluster import sizing, slurm
from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import write_lines
from mtadapt.wiring.run import Run
from mtadapt.wiring.step_servers import forkable_spec, step_line

# A job that loads a model asks for more.
_MOST_MEGABYTES = 2600
_MOST_MINUTES, _MINUTES_TO_START = 1, 0.05
_SIZES = ("mem", "disk", "runtime")


def is_tiny(job: Any) -> bool:
    """A retry is not, so that a job which outgrew a shared submission gets its own.

    Nor is a training, which SLURM must be able to stop and requeue by itself.
    """
    spec = forkable_spec(job)
    if not spec or isinstance(spec, TrainSpec) or job.attempt > 1 or job.resources.get("gpu"):
        return False
    is_as_estimated = job.resources.get("runtime", 0) <= sizing.minutes(spec, 0)
    is_short = sizing.working_minutes(spec, 0) <= _MOST_MINUTES
    return is_as_estimated and is_short and sizing.memory_mb(spec, 0) <= _MOST_MEGABYTES


def shares(jobs: Iterable[Any]) -> Iterator[list[Any]]:
    """Group jobs that go to one place. Each group starts with the job whose request covers all."""
    by_place = defaultdict(list)
    for job in sorted(jobs, key=lambda job: -job.resources.get("mem_mb", 0)):
        asked = job.resources.items()
        by_place[job.threads, *((n, v) for n, v in asked if not n.startswith(_SIZES))].append(job)
    for alike in by_place.values():
        share: list[Any] = []
        minutes = 0.0
        for job in alike:
            if share and minutes > share[0].resources.get("runtime", sizing.LEAST_MINUTES) / 2:
                yield share
                share, minutes = [], 0.0
            share.append(job)
            minutes += _MINUTES_TO_START + sizing.working_minutes(_artefact(job).spec, 0)
        yield share


def script_of(share: Sequence[Any]) -> Path:
    return _keys_of(share).with_suffix(".sh")


def write_script(share: Sequence[Any]) -> None:
    """It starts no Snakemake on the node, and goes on after a step that fails."""
    command = Run.inherited().command(in_conda=False, on_cluster=True)
    start = ["set -eo pipefail", f"cd {shlex.quote(str(Path.cwd()))}", f"{command} steps <<'END'"]
    script_of(share).parent.mkdir(parents=True, exist_ok=True)
    write_lines(script_of(share), [*start, *(step_line(j, "--in-slurm") for j in share), "END"])
    write_lines(_keys_of(share), (_artefact(job).key for job in share))


def remove_script(share: Sequence[Any]) -> None:
    for path in (script_of(share), _keys_of(share)):
        path.unlink(missing_ok=True)


def _keys_of(share: Sequence[Any]) -> Path:
    return slurm.shared_keys(Path.cwd(), _artefact(share[0]).key)


def _artefact(job: Any) -> Artefact[Any]:
    return Artefact(Path(job.output[0]).parent)
