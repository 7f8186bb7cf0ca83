"""The one training loop: selection on the dev set, early stopping and resuming."""

import logging
import math
import signal
import time
from collections.abc import Callable
from itertools import chain

import torch.distributed

from mtadapt.cluster.slurm import TimeLimit
from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.models.examples import Batch
from mtadapt.models.protocols import Learner, Worker
from mtadapt.progress import Progress
from mtadapt.store.files import write_manifest
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.training.batches import Batches
from mtadapt.training.checkpoints import CheckpointFolder
from mtadapt.training.curves import Curves
from mtadapt.training.state import State
from mtadapt.training.updates import Updates

log = logging.getLogger(__name__)

SECONDS_BETWEEN_PROGRESS_FILES = 2
UPDATES_BETWEEN_POINTS = 10

Score = Callable[[], float]


class TrainingLoop:
    """Runs on every worker. Only the first validates, writes, and heeds SIGTERM and the clock.

    It saves without the others' help, and its step then ends them. So no update waits for a vote.
    """

    def __init__(self, job: Job, learner: Learner, worker: Worker, batches: Batches) -> None:
        self._job, self._learner, self._batches = job, learner, batches
        self._training: Training = job.spec.training
        self._folder = CheckpointFolder(job)
        self._time_limit = TimeLimit() if job.in_slurm and worker.rank == 0 else None
        self._rank, self._workers = worker.rank, worker.count
        self._saved_at = self._published_at = time.monotonic()
        self._told_to_stop = False
        self._state, self._loss = State(), math.nan
        first_epoch = range(min(batches.updates, batches.updates_per_epoch))
        self._updates = Updates(learner, worker, chain.from_iterable(map(self._pairs, first_epoch)))
        self.fast_parts = self._updates.fast_parts
        self._upcoming: list[Batch] | None = None
        self._device = worker.device
        self._curves: Curves | None = None
        self._last_step = batches.updates

    def run(self, dev_score: Score, parent_score: Score | None = None) -> State:
        """Train to the end, from the last checkpoint if there is one.

        With a `parent_score`, the parent counts as update 0.
        """
        if resumed := self._folder.resume(self._learner):
            self._state = resumed
            log.info(f"resuming at update {resumed.step:,}")
        if self._rank == 0:
            signal.signal(signal.SIGTERM, self._note_signal)
            self._curves = Curves(self._job.folder / "tensorboard", self._state.step)
        state = self._state
        if parent_score and not state.validations:
            self._validate(parent_score)
        progress = Progress("updates", self._last_step, state.step)
        while True:
            self._save_if_due()
            if self._validation_is_due():
                self._validate(dev_score)
            if self._snapshot_is_due():
                self._take_snapshot()
            if self._is_finished():
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                return state
            self._update()
            state.step += 1
            # Reading the loss waits for the card.
            if (
                not self._device.on_gpu
                or state.step % UPDATES_BETWEEN_POINTS == 0
                or math.isnan(self._loss)
            ):
                self._read_loss()
            loss = self._loss
            progress.advance(note=f", loss {loss:.2f}{state.best()}")
            if self._curves and state.step % UPDATES_BETWEEN_POINTS == 0:
                self._curves.add("train/loss", loss, state.step)
                self._curves.add("train/lr", self._learner.learning_rate(), state.step)
            if self._rank == 0:
                self._publish(progress, loss)
                self._requeue_if_out_of_time()

    def _pairs(self, step: int) -> list[list[Pair]]:
        return self._batches.pairs(step, self._rank, self._workers)

    def _update(self) -> None:
        """Start an update, and collate the next one while the card computes."""
        step, updates = self._state.step, self._updates
        if self._upcoming is None:
            self._upcoming = updates.collate(self._pairs(step))
        try:
            updates.take(self._upcoming)
        except FloatingPointError as error:
            raise self._diverged() from error
        self._upcoming = updates.collate(self._pairs(step + 1))

    def _read_loss(self) -> None:
        """This comes before all saving, so that weights that have diverged are never kept."""
        try:
            self._loss = self._updates.loss()
        except FloatingPointError as error:
            raise self._diverged() from error

    def _diverged(self) -> UserError:
        return UserError(
            f"Training diverged at update {self._state.step:,}. "
            "Lower `training.lr` or `relative_lr`, or raise `training.warmup_updates`."
        )

    def _validation_is_due(self) -> bool:
        step = self._state.step
        scheduled = step % self._training.validate_every == 0 or step == self._last_step
        return step > 0 and scheduled and not self._state.is_validated()

    def _is_finished(self) -> bool:
        patience = self._training.patience
        stalled = patience is not None and self._state.stalled_for() >= patience
        return stalled or self._state.step >= self._last_step

    def _validate(self, dev_score: Score) -> None:
        self._read_loss()
        state = self._state
        metric = self._training.select
        score = self._of_the_first(dev_score() if self._rank == 0 else 0.0)
        if not math.isfinite(score):
            raise self._diverged()
        state.record(metric, score)
        if self._curves:
            self._curves.add(f"dev/{metric}", score, state.step)
        log.info(f"update {state.step:,}: dev {metric.replace('bleu', 'BLEU')} {score:.2f}")
        is_best = state.best_step == state.step > 0
        if is_best and self._rank == 0 and not self._training.average_last:
            self._folder.save_best(self._learner, state)
        self._save()

    def _of_the_first(self, score: float) -> float:
        if self._workers == 1:
            return score
        shared = torch.tensor([score], dtype=torch.float64, device=self._device.torch_name)
        torch.distributed.broadcast(shared, src=0)
        return float(shared)

    def _snapshot_is_due(self) -> bool:
        step = self._state.step
        if not self._training.average_last or step in (0, *self._state.snapshots):
            return False
        interval = self._training.average_every or self._batches.updates_per_epoch
        # Those that later ones are sure to displace are not worth writing.
        is_late = self._last_step - step < interval * self._training.average_last
        is_scheduled = step % interval == 0 and (is_late or self._training.patience is not None)
        return is_scheduled or self._is_finished()

    def _take_snapshot(self) -> None:
        self._read_loss()
        state, kept = self._state, self._training.average_last or 1
        state.snapshots = [*state.snapshots, state.step][-kept:]
        if self._rank == 0:
            self._folder.save_snapshot(self._learner, state)
        self._save()

    def _publish(self, progress: Progress, loss: float) -> None:
        if time.monotonic() - self._published_at >= SECONDS_BETWEEN_PROGRESS_FILES:
            self._published_at = time.monotonic()
            content = {
                "step": self._state.step,
                "last_step": self._last_step,
                "loss": loss,
                "best_bleu": self._state.best_bleu,
                "best_loss": self._state.best_loss,
                "seconds_left": progress.seconds_left(),
            }
            write_manifest(self._job.folder / PROGRESS, content)

    def _requeue_if_out_of_time(self) -> None:
        """Called only after an update, so a job that gets nowhere is never requeued."""
        if self._time_limit and self._time_limit.is_near():
            self._save()
            self._time_limit.requeue()

    def _note_signal(self, *_: object) -> None:
        self._told_to_stop = True

    def _save_if_due(self) -> None:
        if self._told_to_stop:
            self._save()
            log.info(f"stopped and saved at update {self._state.step:,}")
            raise SystemExit(128 + signal.SIGTERM)
        if time.monotonic() - self._saved_at >= 60 * self._job.spec.save_every_minutes:
            self._save()

    def _save(self) -> None:
        self._read_loss()
        self._state.seconds += time.monotonic() - self._saved_at
        self._saved_at = time.monotonic()
        if self._rank == 0:
            self._folder.save_last(self._learner, self._state)
