"""A training job, run as its rule runs it."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from mtadapt.store.files import read_manifest


class TrainingJob:
    def __init__(self, project, system="mine"):
        self.project, self.target = project, f"models/{system}/bundle.json"
        self.folder = project.build(self.target, last_step=False).parent
        self.arguments = ["step", str(self.folder / "bundle.json"), "--log", "train.log"]
        self.last = self.folder / "checkpoints" / "last.pt"

    def start(self):
        command = [sys.executable, "-m", "mtadapt", *self.arguments]
        return subprocess.Popen(command, cwd=self.project.folder, stderr=subprocess.PIPE, text=True)

    def finish(self, *options, **keys):
        return self.project.mtadapt(*self.arguments, *options, **keys)

    def finish_here(self):
        """Without a process of its own, for a job that nothing disturbs."""
        self.project.build(self.target)

    def manifest(self):
        return read_manifest(self.folder / "bundle.json")


def processes_in(project):
    """The command and the environment of each process that works in the project, by its id."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == project.folder:
                command, variables = (
                    (process / name).read_text(errors="replace").split("\0")
                    for name in ("cmdline", "environ")
                )
                found[int(process.name)] = command, dict(v.partition("=")[::2] for v in variables)
    return found


def workers_in(project):
    """The environment of each of torchrun's workers, by its id."""
    return {pid: env for pid, (_, env) in processes_in(project).items() if "LOCAL_RANK" in env}


def resumed_at(printed):
    return int(printed.split("resuming at update ")[1].split()[0])
