"""A training job, run as its rule runs it."""

import subprocess
import sys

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


def resumed_at(printed):
    return int(printed.split("resuming at update ")[1].split()[0])
