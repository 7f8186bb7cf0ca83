"""Which checkpoints a training keeps, so that it can resume after any crash."""

import logging
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from mtadapt.config.families import declaration_of
from mtadapt.models.protocols import DamagedCheckpointError, Learner
from mtadapt.store.jobs import Job
from mtadapt.store.structure import is_whole_checkpoint
from mtadapt.training.state import State

log = logging.getLogger(__name__)


class CheckpointFolder:
    """Holds the last checkpoint, the one before it, and the others that either refers to."""

    def __init__(self, job: Job) -> None:
        self.folder = job.folder / "checkpoints"
        self.folder.mkdir(exist_ok=True)
        self.last, self.previous = self.folder / "last.pt", self.folder / "previous.pt"
        # A training that is averaged keeps snapshots in place of its best.
        self._keeps_best = not job.spec.training.average_last
        self._best_has_optimizer = declaration_of(job.spec.family).passes_on_optimizer
        self._needed_by_last: set[Path] = set()

    def best(self, step: int) -> Path:
        return self.folder / f"best-{step}.pt"

    def snapshot(self, step: int) -> Path:
        return self.folder / f"snapshot-{step}.pt"

    def can_resume(self) -> bool:
        return self.last.exists() or self.previous.exists()

    def discard_damaged(self, learner: Learner, is_selected: bool) -> None:
        """Keep the newest checkpoint that is whole, along with those that it refers to.

        A model that `is_selected` needs those no more. `learner` serves only to read and write.
        """
        for path in filter(Path.exists, (self.last, self.previous)):
            lost = [path]
            if is_whole_checkpoint(path):
                with suppress(DamagedCheckpointError):
                    state = State(**learner.restore(path))
                    lost = [] if is_selected else self._lost(learner, state)
            if not lost:
                return
            is_first = path == self.previous or not self.previous.exists()
            remedy = (
                "training starts again" if is_first else "falling back to the checkpoint before"
            )
            log.warning(f"{lost[0]} is {'damaged' if lost[0].exists() else 'missing'}; {remedy}")
            path.unlink()

    def _lost(self, learner: Learner, state: State) -> list[Path]:
        """Those of the learner's own step are written again."""
        lost = sorted(path for path in self._needed(state) if not is_whole_checkpoint(path))
        savers = {
            self.best(state.step): self.save_best,
            self.snapshot(state.step): self.save_snapshot,
        }
        for path in savers.keys() & lost:
            log.warning(f"{path} was not whole, and is written again from the last checkpoint")
            savers[path](learner, state)
        return [path for path in lost if path not in savers]

    def resume(self, learner: Learner) -> State | None:
        """From the newest checkpoint, if there is one."""
        if not self.can_resume():
            return None
        state = State(**learner.restore(self.last if self.last.exists() else self.previous))
        self._needed_by_last = self._needed(state)
        return state

    def save_best(self, learner: Learner, state: State) -> None:
        learner.save(asdict(state), self.best(state.step), self._best_has_optimizer)

    def save_snapshot(self, learner: Learner, state: State) -> None:
        learner.save(asdict(state), self.snapshot(state.step), with_optimizer=False)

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
        best = [self.best(state.best_step)] if state.best_step and self._keeps_best else []
        return {*best, *map(self.snapshot, state.snapshots)}
