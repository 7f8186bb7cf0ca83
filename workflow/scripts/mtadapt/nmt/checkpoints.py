"""fairseq checkpoints, written whole and loaded without running pickled code."""

import logging
import os
import pickle
from argparse import Namespace
from pathlib import Path
from typing import Any

import torch

from mtadapt.store.files import FORMAT_VERSION, Json, atomic_path, check_format

log = logging.getLogger(__name__)

Checkpoint = dict[str, Any]


def load(path: Path) -> Checkpoint:
    with torch.serialization.safe_globals([Namespace]):
        checkpoint: Checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    check_format(checkpoint["extra_state"]["mtadapt"]["format"], path)
    return checkpoint


def save(trainer: Any, progress: Json, path: Path) -> None:
    trainer.consolidate_optimizer()
    checkpoint = trainer.state_dict()
    checkpoint["extra_state"] = {
        "train_iterator": {"epoch": 1, "iterations_in_epoch": 0},
        "mtadapt": {"format": FORMAT_VERSION, "progress": progress},
    }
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
    trainer.get_model().load_state_dict(checkpoint["model"])
    if with_optimizer:
        trainer.optimizer.load_state_dict(
            checkpoint["last_optimizer_state"], trainer.optimizer.optimizer.defaults
        )
        trainer.set_num_updates(checkpoint["optimizer_history"][-1]["num_updates"])


class CheckpointFolder:
    """Holds the last checkpoint, the one before it, and the best that either refers to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.last = folder / "last.pt"
        self.previous = folder / "previous.pt"
        self._best_of_last: int | None = None

    def best(self, step: int) -> Path:
        return self.folder / f"best-{step}.pt"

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
                self._best_of_last = checkpoint["extra_state"]["mtadapt"]["progress"]["best_step"]
                return checkpoint
        return None

    def save_last(self, trainer: Any, progress: Json) -> None:
        fresh = self.folder / "next.pt"
        save(trainer, progress, fresh)
        if self.last.exists():
            self.last.replace(self.previous)
        fresh.replace(self.last)
        needed = {self.best(step) for step in (self._best_of_last, progress["best_step"]) if step}
        self._best_of_last = progress["best_step"]
        for path in set(self.folder.glob("best-*.pt")) - needed:
            path.unlink()

    def keep_only_last(self) -> None:
        for path in set(self.folder.iterdir()) - {self.last}:
            path.unlink()
