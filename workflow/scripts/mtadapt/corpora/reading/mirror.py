"""Searching the mirror, for corpora and for models."""

import glob
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote


def search_mirror(mirror: Path | None, name: str) -> list[Path]:
    """List the files and folders, at any depth, whose paths end in `name`."""
    return sorted(mirror.rglob(glob.escape(name))) if mirror else []


def copies_of(url: str, name: str, mirror: Path, rivals: Sequence[str]) -> list[Path]:
    """`rivals` are other addresses of files with this name. A copy's folders must tell it apart."""

    def likeness(path: Path, address: str) -> int:
        return len(set(path.relative_to(mirror).parts) & set(unquote(address).split("/")))

    return [
        path
        for path in search_mirror(mirror, name)
        if path.is_file() and all(likeness(path, url) > likeness(path, other) for other in rivals)
    ]
