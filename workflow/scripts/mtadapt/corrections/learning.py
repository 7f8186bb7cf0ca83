"""Bringing a system's learnt model up to its log."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from threading import Thread
from typing import TYPE_CHECKING

from mtadapt.corpora.corrections_log import Contents, Entry
from mtadapt.corrections.learnt import Learnt, LearntFolder, Record, mark_of
from mtadapt.corrections.screening import Leaks
from mtadapt.corrections.teaching import Teaching
from mtadapt.device import Device, tune_process
from mtadapt.errors import UserError
from mtadapt.learning import lessons
from mtadapt.store import locks

if TYPE_CHECKING:
    from mtadapt.learning.online import OnlineModel

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_BETWEEN_SAVES = 60


class Learning:
    """It seeds torch, so it is for a process that serves nobody meanwhile."""

    def __init__(self, teaching: Teaching, device: Device) -> None:
        self._teaching = teaching
        self._device = replace(device, fast_path=teaching.description.fast_path)
        self.log, self.folder = teaching.log(), LearntFolder.of(teaching)
        self._leaks = Leaks(teaching.protected, teaching.description.langs)
        self._saved: Learnt | None = None
        """What the model goes on from."""
        self._record = Record()
        """What the model in memory has learnt, which may be more."""
        self._model: OnlineModel | None = None

    def catch_up(self, on_step: Callable[[int], None] = lambda pending: None) -> None:
        """Learn all that is pending, from the start if need be. The caller holds the folder's lock.

        `on_step` is told how many corrections remain.
        """
        self._go_on_from(self.folder.open())
        saved_at = time.monotonic()
        while True:
            contents = self.log.contents()
            if not self._record.fits(contents):
                self._go_on_from(None)
            pending = self._record.pending(contents)
            on_step(len(pending))
            if not pending or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                self._save()
                saved_at = time.monotonic()
            if not pending:
                return
            self._step(pending[: lessons.STEP], contents)

    def load(self) -> "OnlineModel":
        # This imports torch, which exact matches do not need.
        from mtadapt.learning.online import OnlineModel  # noqa: PLC0415

        if not self._model:
            learnt = self._saved.model if self._saved else None
            self._model = OnlineModel(self._teaching.trained[0], self._course, self._device, learnt)
        return self._model

    def _go_on_from(self, saved: Learnt | None) -> None:
        record = saved.record if saved else Record()
        if record != self._record:
            self._model = None
        self._saved, self._record = saved, record

    def _step(self, entries: Sequence[Entry], contents: Contents) -> None:
        record, kept, passed_over = self._record, set[str](), {}
        for entry in entries:
            if name := self._leaks.set_in(entry.pair):
                passed_over[mark_of(entry)] = f"in the protected set '{name}'"
        new = [entry for entry in entries if mark_of(entry) not in passed_over]
        if new:
            earlier = [e for e in contents.in_force("correction") if mark_of(e) in record.learnt]
            step = self.load().learn(_texts(new), _texts(earlier))
            for place, mark in enumerate(map(mark_of, new)):
                if place in step.doubted:
                    passed_over[mark] = "it seems misaligned, or has what the model cannot write"
                elif step.is_undone:
                    passed_over[mark] = f"undone, as {step.reason}"
                else:
                    kept.add(mark)
        self._record = record.model_copy(
            update={"learnt": record.learnt | kept, "passed_over": record.passed_over | passed_over}
        )

    def _save(self) -> None:
        if self._saved and self._saved.record == self._record:
            return
        has_new_weights = self._record.learnt != (self._saved or Learnt()).record.learnt
        int8 = self._teaching.description.decode.precision == "int8"
        write_model = partial(self.load().save, int8=int8) if has_new_weights else None
        self._record = self.folder.save(self._record, write_model)
        self._saved = Learnt(self._record, self.folder.folder)
        self.folder.tidy()

    @cached_property
    def _course(self) -> lessons.Course:
        teaching, description = self._teaching, self._teaching.description
        dev = [held.folder for held in teaching.guard]
        return lessons.Course(
            tagging=description.tagging,
            section=description.section,
            headings=description.headings,
            dev=lessons.sample_of(dev, description.langs),
            rehearsal=lessons.sample_of(teaching.rehearsal, description.langs),
            is_primed=description.is_primed,
        )


def _texts(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    return [(entry.pair.source, entry.pair.target) for entry in entries]


def keep_learning(teaching: Teaching, device: Device) -> None:
    """Follow the log, in a child process that ends with its parent, however that one ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="%(message)s")
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        learning, seen = Learning(teaching, tune_process(device)), None
        while True:
            contents = learning.log.contents()
            if (contents, learning.folder.record()) != seen:
                with locks.working_in(learning.folder.folder):
                    learning.catch_up()
                    seen = contents, learning.folder.record()
                # So that the next correction does not wait for torch.
                learning.load()
            time.sleep(SECONDS_BETWEEN_LOOKS)
    except (UserError, OSError) as error:
        raise SystemExit(f"error: {error}") from None


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
