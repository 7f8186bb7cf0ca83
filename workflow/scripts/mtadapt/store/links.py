"""Readable targets are relative links into the store."""

import os
from pathlib import Path

from mtadapt.store.files import write_lines


def link_text(link: Path, destination: Path) -> str:
    return os.path.relpath(destination, link.parent)


def refresh_stamp(stamp: Path, link: Path, destination: Path) -> None:
    """Make the stamp newer than the link exactly when the link points elsewhere.

    Snakemake then remakes the link, with or without its own records in `.snakemake`.
    """
    wanted = link_text(link, destination)
    write_lines(stamp, [wanted])
    if link.is_symlink() and os.readlink(link) == wanted:
        os.utime(stamp, (0, 0))
    elif os.path.lexists(link):
        later = max(link.lstat().st_mtime + 1, stamp.stat().st_mtime)
        os.utime(stamp, (later, later))
