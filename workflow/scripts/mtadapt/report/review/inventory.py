"""What the store holds, and which of it the config still uses."""

import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.report.review.defined import defined_keys, keys_of_unplannable_runs, links
from mtadapt.stages.models import TrainSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, Artefact
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.jobs import PROGRESS, last_error, log_of


@dataclass(frozen=True)
class Stored:
    artefact: Artefact[Any]
    used: bool
    size: int
    is_damaged: bool

    @property
    def stage(self) -> str:
        return self.artefact.folder.parent.name


def take_inventory(plan: Plan, queued_keys: Collection[str]) -> list[Stored]:
    stored = {artefact.key: artefact for artefact in plan.store.on_disk()}
    # A job of another config may be queued or running, and needs its inputs too.
    needed = [key for key, own in stored.items() if key in queued_keys or locks.is_busy(own.folder)]
    needed += keys_of_unplannable_runs(plan)
    for key in needed:
        with suppress(UserError, FileNotFoundError):
            sources = {source.key for source in stored[key].upstream()}
            needed += sources & stored.keys() - set(needed)
    used = {*needed, *defined_keys(plan)}
    return [
        Stored(own, key in used, _size(own.folder), bool(plan.store.damage(own)))
        for key, own in stored.items()
    ]


def describe_run(stored: Stored) -> Json:
    run: Artefact[TrainSpec] = stored.artefact
    if not readable_manifest(run.folder / SPEC):
        return {
            "run": run.folder.name,
            "state": f"no {SPEC}",
            "used": "yes" if stored.used else "no",
        }
    spec, size = run.spec, run.spec.architecture
    state = "paused" if (run.folder / PROGRESS).exists() else "not started"
    if locks.is_busy(run.folder):
        state = "running"
    elif stored.is_damaged or run.manifest.exists():
        state = "damaged" if stored.is_damaged else "done"
    elif last_error(log_of(run)):
        state = "failed"
    return {
        "run": run.folder.name,
        "state": state,
        "used": "yes" if stored.used else "no",
        "size": megabytes(stored.size),
        "data": spec.data,
        "budget": spec.budget,
        "direction": "-".join(spec.langs),
        "model": size and f"{size.encoder_layers}+{size.decoder_layers}x{size.width}",
        "lr": f"{rate} (relative)" if (rate := spec.training.relative_lr) else spec.training.lr,
        "max_updates": spec.training.max_updates,
        "seed": spec.training.seed,
        "parent": spec.parent.artefact.folder.name if spec.parent else "",
    }


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def delete(plan: Plan, unused: Iterable[Stored]) -> int:
    """Returns the number of links that went with the folders."""
    for stored in unused:
        # The manifest goes first, so that an interrupted deletion leaves nothing that looks whole.
        stored.artefact.receipt.unlink(missing_ok=True)
        stored.artefact.manifest.unlink(missing_ok=True)
        shutil.rmtree(stored.artefact.folder)
        log_of(stored.artefact).unlink(missing_ok=True)
    dangling = [link for link in links(plan) if not link.exists()]
    for link in dangling:
        link.unlink()
    return len(dangling)


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
