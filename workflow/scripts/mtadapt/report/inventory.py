"""What the store holds, and which of it the config still uses."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, key_of, with_upstream
from mtadapt.store.files import Json
from mtadapt.store.jobs import PROGRESS, Job


@dataclass(frozen=True)
class Stored:
    folder: Path
    used: bool
    size: int

    @property
    def stage(self) -> str:
        return self.folder.parent.name


def take_inventory(plan: Plan, queued_keys: Iterable[str]) -> list[Stored]:
    folders = sorted(spec.parent for spec in plan.store.root.glob(f"*/*/{SPEC}"))
    wanted = [plan.models.model(system) for system in plan.trained.values()]
    wanted += map(plan.table, plan.layouts)
    for link in _links(plan):
        with suppress(UserError):
            wanted.append(targets.resolve(plan, str(link.relative_to(plan.results))).file.artefact)
    used = {artefact.key for artefact in with_upstream(wanted)}
    # A job of another config may be queued or running, and needs its inputs too.
    queued = set(queued_keys)
    needed = [
        folder for folder in folders if key_of(folder.name) in queued or locks.is_busy(folder)
    ]
    for folder in needed:
        used.add(key_of(folder.name))
        needed += set(_stored_inputs(folder)) - set(needed)
    return [Stored(folder, key_of(folder.name) in used, _size(folder)) for folder in folders]


def describe_run(stored: Stored) -> Json:
    job = Job(stored.folder)
    size, training = job.settings.get("architecture"), job.settings["training"]
    state = "paused" if (stored.folder / PROGRESS).exists() else "not started"
    if job.manifest.exists() or locks.is_busy(stored.folder):
        state = "done" if job.manifest.exists() else "running"
    parent = job.optional_input("parent")
    return {
        "run": stored.folder.name,
        "state": state,
        "used": "yes" if stored.used else "no",
        "size": megabytes(stored.size),
        "data": job.context.get("data"),
        "budget": job.context.get("budget"),
        "direction": "-".join(job.settings["langs"]),
        "model": size and f"{size['encoder_layers']}+{size['decoder_layers']}x{size['width']}",
        "lr": training["lr"],
        "max_updates": training["max_updates"],
        "seed": training["seed"],
        "parent": parent.parent.name if parent else "",
    }


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def delete(plan: Plan, unused: Iterable[Stored]) -> int:
    """Returns the number of links that went with the folders."""
    for stored in unused:
        # The manifest goes first, so that an interrupted deletion leaves nothing that looks whole.
        job = Job(stored.folder)
        job.receipt.unlink(missing_ok=True)
        job.manifest.unlink(missing_ok=True)
        shutil.rmtree(stored.folder)
        (plan.results / "logs" / stored.stage / f"{stored.folder.name}.log").unlink(missing_ok=True)
    dangling = [link for link in _links(plan) if not link.exists()]
    for link in dangling:
        link.unlink()
    return len(dangling)


def _links(plan: Plan) -> list[Path]:
    places = [path for path in plan.results.glob("*") if path.name not in ("store", "logs")]
    paths = [*places, *(path for place in places for path in place.rglob("*"))]
    store = plan.store.root.resolve()
    return [path for path in paths if path.is_symlink() and path.resolve().is_relative_to(store)]


def _stored_inputs(folder: Path) -> Iterator[Path]:
    for sources in Job(folder).spec["inputs"].values():
        for source in sources:
            upstream = folder.parent.parent.joinpath(*Path(source.get("stored", "")).parts[:2])
            if (upstream / SPEC).exists():
                yield upstream


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
