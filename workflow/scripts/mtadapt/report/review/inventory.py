"""What the store holds, and which of it the config still uses."""

import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.files import Json
from mtadapt.store.jobs import PROGRESS


@dataclass(frozen=True)
class Stored:
    artefact: Artefact[Any]
    used: bool
    size: int

    @property
    def stage(self) -> str:
        return self.artefact.folder.parent.name


def take_inventory(plan: Plan, queued_keys: Collection[str]) -> list[Stored]:
    wanted: list[Artefact[Any]] = [plan.models.model(system) for system in plan.trained.values()]
    wanted += map(plan.table, plan.layouts)
    for link in _links(plan):
        with suppress(UserError):
            wanted.append(targets.resolve(plan, str(link.relative_to(plan.results))).file.artefact)
    stored = {artefact.key: artefact for artefact in plan.store.on_disk()}
    # A job of another config may be queued or running, and needs its inputs too.
    needed = [key for key, own in stored.items() if key in queued_keys or locks.is_busy(own.folder)]
    for key in needed:
        needed += {source.key for source in stored[key].upstream()} & stored.keys() - set(needed)
    used = {*needed, *(artefact.key for artefact in with_upstream(wanted))}
    return [Stored(own, key in used, _size(own.folder)) for key, own in stored.items()]


def describe_run(stored: Stored) -> Json:
    run: Artefact[TrainSpec] = stored.artefact
    spec, size = run.spec, run.spec.architecture
    state = "paused" if (run.folder / PROGRESS).exists() else "not started"
    if run.manifest.exists() or locks.is_busy(run.folder):
        state = "done" if run.manifest.exists() else "running"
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
        shutil.rmtree(folder := stored.artefact.folder)
        (plan.results / "logs" / stored.stage / f"{folder.name}.log").unlink(missing_ok=True)
    dangling = [link for link in _links(plan) if not link.exists()]
    for link in dangling:
        link.unlink()
    return len(dangling)


def _links(plan: Plan) -> list[Path]:
    places = [path for path in plan.results.glob("*") if path.name not in ("store", "logs")]
    paths = [*places, *(path for place in places for path in place.rglob("*"))]
    store = plan.store.root.resolve()
    return [path for path in paths if path.is_symlink() and path.resolve().is_relative_to(store)]


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
