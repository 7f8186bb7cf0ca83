"""Spacing the requests to one server, over all the threads and jobs of a project."""

import fcntl
import struct
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

LONGEST_ASKED_PAUSE = 600
"""In seconds. A job stops if a server asks for more."""
_TIME = struct.Struct("d")


class Pace:
    """Keeps, in a file, the earliest time for the next request. Without a file, in memory."""

    def __init__(self, requests_per_minute: float | None, file: Path | None) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        self._file, self._in_memory, self._lock = file, BytesIO(), threading.Lock()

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
        with self._lock, self._opened() as file:
            file.seek(0)
            (earliest,) = _TIME.unpack(file.read(_TIME.size).ljust(_TIME.size, b"\0"))
            now = time.time()
            # A clock that was set back, or a damaged file, must not stop all requests for good.
            if not earliest <= now + self._interval + LONGEST_ASKED_PAUSE:
                earliest = now
            file.seek(0)
            file.write(_TIME.pack(new_time(earliest, now)))
        return float(earliest - now)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        if not self._file:
            yield self._in_memory
            return
        self._file.touch()
        with self._file.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield file
