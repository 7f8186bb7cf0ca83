"""What the store holds, and which of it the config still uses."""

import os
import shutil
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.report.review.defined import links
from mtadapt.stages.models import ImportModelSpec, TrainSpec
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, Artefact
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.jobs import PROGRESS, last_error, log_of


@dataclass(frozen=True)
class Stored:
    artefact: Artefact[Any]
    used: bool
    is_damaged: bool

    @property
    def stage(self) -> str:
        return self.artefact.folder.parent.name


def take_inventory(
    plan: Plan, defined_keys: Collection[str], queued_keys: Collection[str]
) -> list[Stored]:
    stored = plan.store.on_disk()
    # A job of another config may be queued or running, and needs its inputs too.
    active = [job for job in stored if job.key in queued_keys or locks.is_busy(job.folder)]
    # Until the next run, a folder of an earlier release may stand in for one that is due.
    due = [job for job in plan.store if job.spec.is_reusable and not job.manifest.exists()]
    stand_ins = set(map(plan.store.stand_in, due)).difference(due)
    used = {*defined_keys, *_keys_behind([*active, *stand_ins])}
    return [Stored(job, job.key in used, bool(plan.store.damage(job))) for job in stored]


def unused_models(plan: Plan, inventory: Iterable[Stored]) -> list[Stored]:
    """The unused folders whose weights may exist nowhere else. These go only when named."""
    return [
        stored
        for stored in inventory
        if not stored.used and (_holds_training(stored) or _is_last_copy(plan, stored))
    ]


def disposable(inventory: Iterable[Stored], kept: Iterable[Stored]) -> list[Stored]:
    """What is unused, and is neither a kept model nor anything that one was made from."""
    spared = _keys_behind(stored.artefact for stored in kept)
    return [stored for stored in inventory if not stored.used and stored.artefact.key not in spared]


def _holds_training(stored: Stored) -> bool:
    return stored.stage == TrainSpec.stage.name and any(stored.artefact.folder.rglob("*.pt"))


def _is_last_copy(plan: Plan, stored: Stored) -> bool:
    """Whether it is a model from the user's own files, which have since gone or changed."""
    if stored.stage not in (FetchModelSpec.stage.name, ImportModelSpec.stage.name):
        return False
    if not stored.artefact.receipt.exists():
        return False
    try:
        originals = stored.artefact.raw_files()
        return any(plan.store.raw_file(file.path).key != file.key for file in originals)
    except (UserError, OSError):
        return True


def _keys_behind(artefacts: Iterable[Artefact[Any]]) -> set[str]:
    """Of these stored artefacts and all that they were made from, as far as their specs tell."""
    pending, keys = list(artefacts), set()
    while pending:
        artefact = pending.pop()
        if artefact.key not in keys:
            keys.add(artefact.key)
            with suppress(UserError, FileNotFoundError):
                pending += artefact.upstream()
    return keys


def describe_run(stored: Stored) -> Json:
    run: Artefact[TrainSpec] = stored.artefact
    used, taken = "yes" if stored.used else "no", megabytes(bytes_taken([stored]))
    row = {"run": run.folder.name, "state": "last copy", "used": used, "size": taken}
    if stored.stage != TrainSpec.stage.name:
        return row
    if not readable_manifest(run.folder / SPEC):
        return row | {"state": f"no {SPEC}"}
    spec, size, relative_lr = run.spec, run.spec.architecture, run.spec.training.relative_lr
    state = "paused" if (run.folder / PROGRESS).exists() else "not started"
    if locks.is_busy(run.folder):
        state = "running"
    elif stored.is_damaged or run.manifest.exists():
        state = "damaged" if stored.is_damaged else "done"
    elif last_error(log_of(run)):
        state = "failed"
    return {
        **row,
        "state": state,
        "data": spec.data,
        "budget": spec.budget,
        "direction": "-".join(spec.langs),
        "model": size and f"{size.encoder_layers}+{size.decoder_layers}x{size.width}",
        "lr": f"{relative_lr} (relative)" if relative_lr else spec.training.lr,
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


def bytes_taken(folders: Iterable[Stored]) -> int:
    """A file that several folders share counts once."""
    return sum({stat.st_ino: stat.st_size for stat in _file_stats(folders)}.values())


def bytes_freed(folders: Iterable[Stored]) -> int:
    """By deleting these folders. A file that another folder shares stays on the disk."""
    stats = _file_stats(folders)
    names = Counter(stat.st_ino for stat in stats)
    freed = {stat.st_ino: stat.st_size for stat in stats if names[stat.st_ino] >= stat.st_nlink}
    return sum(freed.values())


def _file_stats(folders: Iterable[Stored]) -> list[os.stat_result]:
    paths = (path for stored in folders for path in stored.artefact.folder.rglob("*"))
    return [path.lstat() for path in paths if path.is_file()]
