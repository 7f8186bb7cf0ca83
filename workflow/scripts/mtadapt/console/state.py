"""How far a run has come."""

import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec

LINK = "link"


@dataclass(frozen=True)
class StartedJob:
    rule: str
    artefact: Artefact[Spec] | None
    log: Path | None

    @property
    def name(self) -> str:
        return self.artefact.first_name if self.artefact else ""


@dataclass
class RunState:
    due: dict[str, int] = field(default_factory=dict)
    """By rule. Links are not worth a word."""
    done: Counter[str] = field(default_factory=Counter)
    running: dict[int, StartedJob] = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)

    def jobs_done(self) -> int:
        return sum(self.done[rule] for rule in self.due)
