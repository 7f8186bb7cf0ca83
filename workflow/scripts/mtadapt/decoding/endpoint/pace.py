"""Spacing the requests to one server, over all the threads and jobs of a project."""

import fcntl
import struct
import threading
import time
from collections.abc import Callable
from pathlib import Path

_TIME = struct.Struct("d")


class Pace:
    """Keeps, in a file, the earliest time for the next request. Without a file, in memory."""

    def __init__(self, requests_per_minute: float | None, file: Path | None) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        self._file, self._earliest, self._lock = file, 0.0, threading.Lock()

    def wait(self, stopping: threading.Event) -> None:
        """Return when it is the caller's turn, or as soon as the job is `stopping`."""

        def taken_if_due(earliest: float, now: float) -> float:
            return now + self._interval if earliest <= now else earliest

        while (seconds := self._change(taken_if_due)) > 0 and not stopping.wait(seconds):
            continue

    def pause(self, seconds: float) -> None:
        self._change(lambda earliest, now: max(earliest, now + seconds))

    def _change(self, new_time: Callable[[float, float], float]) -> float:
        """Return how far ahead the earliest time lay before the change."""
        with self._lock:
            if not self._file:
                earliest, now = self._earliest, time.time()
                self._earliest = new_time(earliest, now)
                return earliest - now
            self._file.touch()
            with self._file.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                (earliest,), now = _TIME.unpack(file.read(8).ljust(8, b"\0")), time.time()
                file.seek(0)
                file.write(_TIME.pack(new_time(earliest, now)))
            return float(earliest - now)
