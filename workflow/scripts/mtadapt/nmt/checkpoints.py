"""fairseq checkpoints, written whole and loaded without running pickled code."""

import logging
import os
import pickle
import textwrap
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from mtadapt.errors import UserError
from mtadapt.store.files import FORMAT_VERSION, Json, atomic_path, check_format

log = logging.getLogger(__name__)

Checkpoint = dict[str, Any]


def load(path: Path) -> Checkpoint:
    with torch.serialization.safe_globals([Namespace]):
        checkpoint: Checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    check_format(checkpoint["extra_state"]["mtadapt"]["format"], path)
    return checkpoint


def save(trainer: Any, progress: Json, path: Path, with_optimizer: bool = True) -> None:
    trainer.consolidate_optimizer()
    checkpoint = trainer.state_dict()
    checkpoint["extra_state"] = {
        "train_iterator": {"epoch": 1, "iterations_in_epoch": 0},
        "mtadapt": {"format": FORMAT_VERSION, "progress": progress},
    }
    if not with_optimizer:
        del checkpoint["last_optimizer_state"]
    _write(checkpoint, path)


def average(snapshots: Sequence[Path], last: Path, destination: Path) -> None:
    """The mean of the snapshots' weights, with the last optimiser state for a child to go on."""
    totals: dict[str, torch.Tensor] = {}
    for path in snapshots:
        for name, weight in load(path)["model"].items():
            totals[name] = weight.double() + totals.get(name, 0)
    checkpoint = load(last)
    for name, weight in checkpoint["model"].items():
        weight.copy_(totals[name] / len(snapshots))
    _write(checkpoint, destination)


def copy_weights(path: Path, destination: Path) -> None:
    """Without the optimiser's state, which is twice their size."""
    checkpoint = load(path)
    checkpoint.pop("last_optimizer_state", None)
    _write(checkpoint, destination)


def first_mismatch(error: RuntimeError) -> str:
    return textwrap.shorten(str(error).partition("\n")[2] or str(error), 200, placeholder=" …")


def _write(checkpoint: Checkpoint, path: Path) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        try:
            torch.save(checkpoint, file)
        except RuntimeError as error:
            # torch hides the system's reason, such as a full disk, behind an error of its own.
            raise error.__context__ or error from None
        file.flush()
        os.fsync(file.fileno())


def restore(trainer: Any, checkpoint: Checkpoint, with_optimizer: bool) -> None:
    """Unlike fairseq's own loading, this allows another precision or learning rate."""
    try:
        trainer.get_model().load_state_dict(checkpoint["model"])
    except RuntimeError as error:
        raise UserError(
            "The parent's weights do not fit this model. Remove the options under "
            f"`training.fairseq` that change its shape. {first_mismatch(error)}"
        ) from error
    if with_optimizer:
        trainer.optimizer.load_state_dict(
            checkpoint["last_optimizer_state"], trainer.optimizer.optimizer.defaults
        )
        trainer.set_num_updates(checkpoint["optimizer_history"][-1]["num_updates"])


class CheckpointFolder:
    """Holds the last checkpoint, the one before it, and the others that either refers to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.last = folder / "last.pt"
        self.previous = folder / "previous.pt"
        self._needed_by_last: set[Path] = set()

    def best(self, step: int) -> Path:
        return self.folder / f"best-{step}.pt"

    def snapshot(self, step: int) -> Path:
        return self.folder / f"snapshot-{step}.pt"

    def newest_whole(self) -> Checkpoint | None:
        for path in (self.last, self.previous):
            if path.exists():
                try:
                    checkpoint = load(path)
                except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
                    log.warning(f"{path} is damaged; falling back to the checkpoint before it")
                    # Or the next save would put it in the place of the whole one.
                    path.unlink(missing_ok=True)
                    continue
                self._needed_by_last = self._needed(
                    checkpoint["extra_state"]["mtadapt"]["progress"]
                )
                return checkpoint
        return None

    def save_last(self, trainer: Any, progress: Json) -> None:
        fresh = self.folder / "next.pt"
        save(trainer, progress, fresh)
        if self.last.exists():
            self.last.replace(self.previous)
        fresh.replace(self.last)
        needed = self._needed_by_last | self._needed(progress)
        self._needed_by_last = self._needed(progress)
        for path in {*self.folder.glob("best-*.pt"), *self.folder.glob("snapshot-*.pt")} - needed:
            path.unlink()

    def keep_only_last(self) -> None:
        for path in set(self.folder.iterdir()) - {self.last}:
            path.unlink()

    def _needed(self, progress: Json) -> set[Path]:
        best = [self.best(progress["best_step"])] if progress["best_step"] else []
        return {*best, *map(self.snapshot, progress.get("snapshots", []))}
