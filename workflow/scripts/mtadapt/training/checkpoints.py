"""Which checkpoints a training keeps, so that it can resume after any crash."""

import logging
from dataclasses import asdict
from pathlib import Path

from mtadapt.models.protocols import DamagedCheckpointError, Learner
from mtadapt.training.state import State

log = logging.getLogger(__name__)


class CheckpointFolder:
    """Holds the last checkpoint, the one before it, and the others that either refers to."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.last = folder / "last.pt"
        self.previous = folder / "previous.pt"
        self._needed_by_last: set[Path] = set()

    def best(self, step: int) -> Path:
        return self.folder / f"best-{step}.pt"

    def snapshot(self, step: int) -> Path:
        return self.folder / f"snapshot-{step}.pt"

    def resume(self, learner: Learner) -> State | None:
        """From the newest checkpoint that is whole, if there is one."""
        for path in filter(Path.exists, (self.last, self.previous)):
            try:
                state = State(**learner.restore(path))
            except DamagedCheckpointError:
                log.warning(f"{path} is damaged; falling back to the checkpoint before it")
                # Or the next save would put it in the place of the whole one.
                path.unlink(missing_ok=True)
                continue
            self._needed_by_last = self._needed(state)
            return state
        return None

    def save_last(self, learner: Learner, state: State) -> None:
        fresh = self.folder / "next.pt"
        learner.save(asdict(state), fresh)
        if self.last.exists():
            self.last.replace(self.previous)
        fresh.replace(self.last)
        needed = self._needed_by_last | self._needed(state)
        self._needed_by_last = self._needed(state)
        for path in {*self.folder.glob("best-*.pt"), *self.folder.glob("snapshot-*.pt")} - needed:
            path.unlink()

    def keep_only_last(self) -> None:
        for path in set(self.folder.iterdir()) - {self.last}:
            path.unlink()

    def _needed(self, state: State) -> set[Path]:
        best = [self.best(state.best_step)] if state.best_step else []
        return {*best, *map(self.snapshot, state.snapshots)}
