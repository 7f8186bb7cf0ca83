"""Telling that files have changed, without reading them."""

from collections.abc import Iterable
from pathlib import Path

Stamps = tuple[tuple[object, ...], ...]


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """They differ once a file is edited, replaced, added or removed."""
    return tuple(map(_stamp, paths))


def _stamp(path: Path) -> tuple[object, ...]:
    try:
        found = path.stat()
    except OSError:
        return (path,)
    return path, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
