"""How far a run has come, as the live view and the lines that stay show it."""

import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from rich.columns import Columns
from rich.console import ConsoleDimensions, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.jobs import PROGRESS
from mtadapt.store.specs import Spec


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


def live(state: RunState, size: ConsoleDimensions) -> RenderableType:
    running = list(state.running.values())
    done, due = state.jobs_done(), sum(state.due.values())
    top = Table.grid(padding=(0, 1))
    elapsed = clock(time.monotonic() - state.started)
    top.add_row(ProgressBar(due, done, width=size.width // 2), f"{done} of {due} jobs, {elapsed}")
    busy = {job.rule for job in running}
    stages = [
        Text(
            f"{rule} {state.done[rule]}/{count}",
            "bold" if rule in busy else "dim" if state.done[rule] >= count else "",
        )
        for rule, count in state.due.items()
    ]
    trainings = [job for job in running if job.rule == TrainSpec.stage.name]
    shown = trainings[: max(size.height // 3, 1)]
    parts: list[RenderableType] = [top, Columns(stages, padding=(0, 2))]
    if shown:
        parts.append(_trainings(shown))
    if len(shown) < len(trainings):
        parts.append(f"and {len(trainings) - len(shown)} more")
    return Group(*parts)


def trained(name: str, bundle: Json) -> str:
    score = _dev_score(bundle["dev_bleu"], bundle.get("dev_loss"))
    summary = f"trained {name}: {bundle['updates']:,} updates in {clock(bundle['seconds'])}"
    return f"{summary}, dev {score}" if score else summary


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def _trainings(jobs: list[StartedJob]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    table.add_column("training", overflow="fold")
    for title in ("update", "loss", "best on dev", "time left"):
        table.add_column(title, justify="right", no_wrap=True)
    for job in jobs:
        progress = job.artefact and readable_manifest(job.artefact.folder / PROGRESS)
        if not progress:
            table.add_row(Text(job.name), "starting")
            continue
        table.add_row(
            Text(job.name),
            f"{progress['step']:,}/{progress['last_step']:,}",
            f"{progress['loss']:.2f}" if "loss" in progress else "",
            _dev_score(progress["best_bleu"], progress["best_loss"]),
            clock(progress["seconds_left"]),
        )
    return table


def _dev_score(bleu: float | None, loss: float | None) -> str:
    return f"loss {loss:.2f}" if loss is not None else "" if bleu is None else f"BLEU {bleu:.2f}"
