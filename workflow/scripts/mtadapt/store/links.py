"""Readable targets are relative links into the store."""

import os
from pathlib import Path

from mtadapt.store.files import write_lines


def link_text(link: Path, destination: Path) -> str:
    return os.path.relpath(destination, link.parent)


def points_at(link: Path, destination: Path) -> bool:
    return link.is_symlink() and os.readlink(link) == link_text(link, destination)


def refresh_stamp(stamp: Path, link: Path, destination: Path) -> None:
    """Make the stamp newer than the link exactly when the link points elsewhere.

    Snakemake then remakes the link, with or without its own records in `.snakemake`.
    """
    write_lines(stamp, [link_text(link, destination)])
    if points_at(link, destination):
        os.utime(stamp, (0, 0))
    elif os.path.lexists(link):
        later = max(link.lstat().st_mtime + 1, stamp.stat().st_mtime)
        os.utime(stamp, (later, later))
