"""Progress as occasional log lines, which stay readable when jobs share a terminal."""

import logging
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

log = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 20.0

Item = TypeVar("Item")


class Progress:
    """Counts work done, and reports its rate and the time left."""

    def __init__(self, unit: str, total: int | None = None, done: int = 0) -> None:
        self.unit = unit
        self.total = total
        self.done = self._done_at_start = done
        self._started = self._reported = time.monotonic()

    def advance(self, amount: int = 1, note: str = "") -> None:
        self.done += amount
        now = time.monotonic()
        if now - self._reported < SECONDS_BETWEEN_REPORTS:
            return
        self._reported = now
        if self.total:
            left = timedelta(seconds=round(self.seconds_left()))
            log.info(f"{self.done:,} of {self.total:,} {self.unit}, {left} left{note}")
        else:
            log.info(f"{self.done:,} {self.unit}{note}")

    def seconds_left(self) -> float:
        seconds_each = (time.monotonic() - self._started) / max(self.done - self._done_at_start, 1)
        return max((self.total or 0) - self.done, 0) * seconds_each

    def track(self, items: Iterable[Item], made_at_once: int = 1) -> Iterator[Item]:
        """Counting the first of a batch alone would charge it with the whole batch's time."""
        for number, item in enumerate(items, 1):
            yield item
            if number % made_at_once == 0:
                self.advance(made_at_once)
