"""Locks that the system releases when their process dies, so none is ever stale."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

log = logging.getLogger(__name__)

LOCK = ".lock"


def _open(folder: Path) -> IO[bytes]:
    folder.mkdir(parents=True, exist_ok=True)
    return (folder / LOCK).open("a+b")


def _try(file: IO[bytes], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    with _open(folder) as file:
        if not _try(file, fcntl.LOCK_EX):
            log.warning(f"another job is working in {folder}; waiting for it")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def alone_in(folder: Path) -> Iterator[bool]:
    """Yield whether the folder was free. If so, it is ours until the block ends."""
    with _open(folder) as file:
        yield _try(file, fcntl.LOCK_EX)


def is_busy(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    with (folder / LOCK).open("rb") as file:
        return not _try(file, fcntl.LOCK_SH)


def share(folder: Path) -> IO[bytes]:
    """Mark the folder as in use for as long as the returned file is open."""
    file = _open(folder)
    fcntl.flock(file, fcntl.LOCK_SH)
    return file
