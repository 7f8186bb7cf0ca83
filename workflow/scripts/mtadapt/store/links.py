"""Readable targets are relative links into the store."""

import os
from pathlib import Path


def link_text(link: Path, destination: Path) -> str:
    return os.path.relpath(destination, link.parent)


def points_at(link: Path, destination: Path) -> bool:
    return link.is_symlink() and os.readlink(link) == link_text(link, destination)
