"""Running steps in forks of `mtadapt steps`, as Python takes longer to start than most steps do."""

import atexit
import json
import os
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from mtadapt.device import count_gpus
from mtadapt.stages.corpora import LearnLanguageIdSpec
from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec
from mtadapt.wiring.enclosing import is_ours
from mtadapt.wiring.run import Run


def forkable_spec(job: Any) -> Spec | None:
    """Give a job's spec, unless it needs a process of its own.

    A job in another environment does. So does a training where there is a GPU, as CUDA fails in
    the fork of a process whose toolkit has touched it. fastText learns from uninitialised memory,
    which only a new process has clean.
    """
    if not is_ours(job) or not job.params.get("step"):
        return None
    if job.dag.workflow.deployment_settings.deployment_method or job.benchmark:
        return None
    spec = Artefact[Spec](Path(job.output[0]).parent).spec
    needs_a_process = isinstance(spec, LearnLanguageIdSpec) or (
        isinstance(spec, TrainSpec) and count_gpus()
    )
    return None if needs_a_process else spec


def step_line(job: Any, *options: str) -> str:
    """Word the job's command as `mtadapt steps` reads it."""
    words = ["step", str(job.output[0]), "--log", str(job.log[0]), "--threads", str(job.threads)]
    return json.dumps([*words, *shlex.split(job.params.step.rpartition(" step ")[2]), *options])


class StepServers:
    """Has one for each job that runs at once. They end when their input does, with Snakemake."""

    def __init__(self) -> None:
        self._idle: dict[tuple[int, str], list[subprocess.Popen[str]]] = defaultdict(list)

    def run(self, job: Any) -> bool:
        """Wait for a job, and tell whether it succeeded."""
        # A library counts its threads once, as it is imported.
        kind = job.threads, job.resources.tmpdir
        try:
            server = self._idle[kind].pop()
        except IndexError:
            server = _start(job.resources.tmpdir)
        assert server.stdin and server.stdout
        print(step_line(job), file=server.stdin, flush=True)
        exit_code = server.stdout.readline()
        if exit_code:
            self._idle[kind].append(server)
        return exit_code.strip() == "0"


def _start(tmpdir: str) -> subprocess.Popen[str]:
    command = f"{Run.inherited().command(in_conda=False, on_cluster=False)} steps"
    pipe, variables = subprocess.PIPE, os.environ | {"TMPDIR": tmpdir}
    server = subprocess.Popen(
        ["bash", "-c", command], stdin=pipe, stdout=pipe, text=True, env=variables
    )
    # Only if it is waited for do its steps count in the run's CPU time and peak memory.
    atexit.register(server.communicate)
    return server
