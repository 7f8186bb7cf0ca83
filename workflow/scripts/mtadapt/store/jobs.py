"""An artefact as the job that makes it sees it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import readable_manifest

PROGRESS = "progress.json"
USAGE = "usage.json"
UNUSABLE = "unusable"
"""In a manifest: why the result can only be described, and nothing be made from it."""
REUSED = "is reused, as its settings and text are the same"
"""In the log of a job that took a stored one over, after that one's name."""


def last_error(log: Path) -> str | None:
    """A log's last line, if it is a plain message."""
    if not log.exists():
        return None
    line = log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
    return line if "] error: " in line else None


def warnings_in(log: Path) -> list[str]:
    lines = log.read_text("utf-8", "replace").splitlines() if log.exists() else []
    return [line.partition("] warning: ")[2] for line in lines if "] warning: " in line]


def was_reused(log: Path) -> bool:
    return log.exists() and REUSED in log.read_text("utf-8", "replace")


def seconds_of(finished: Artefact[Any]) -> float:
    """Give the time that a job took. A training's own count runs through its interruptions."""
    usage = readable_manifest(finished.folder / USAGE) or {}
    return float(max(usage.get("seconds", 0), finished.result().get("seconds", 0)))


def log_of(artefact: Artefact[Any]) -> Path:
    stage = artefact.folder.parent
    return stage.parent.parent / "logs" / stage.name / f"{artefact.folder.name}.log"


@dataclass
class Job(Artefact[Any]):
    folder: Path
    threads: int = 1
    gpus: int = 0
    """The most GPUs to use."""
    require_gpus: bool = False
    in_slurm: bool = False
    nodes: int = 1
    """Each has the `threads` and the `gpus`."""
    gpus_used: int = 0

    def usable_gpus(self, visible: int) -> int:
        if self.require_gpus and visible < self.gpus:
            raise UserError(
                f"This job was given {self.gpus} GPU(s) but finds {visible}. "
                "`mtadapt doctor --submit` checks the CUDA install and the site's `setup` line. "
                "Or set `resources: {gpus: 0}` to work on the CPU."
            )
        self.gpus_used = min(self.gpus, visible)
        return self.gpus_used
