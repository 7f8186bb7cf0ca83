"""What a job's functions took from the file system, told apart from what they left there."""

import glob
import hashlib
import json
import os
import site
import sys
import sysconfig
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Literal

from mtadapt.installation import PACKAGE

Use = Literal["read", "update", "mention", "write", "search", "spawn"]
"""A file that is open for `update`, or only mentioned in the code, may be input or output."""

# These belong to the machine, and differ between the nodes of a cluster.
_SYSTEM_FOLDERS = ("/bin", "/etc", "/lib", "/proc", "/sys", "/usr/bin", "/usr/lib", "/usr/lib64")


@dataclass(frozen=True)
class Reads:
    """Paths start from the working folder if they lie in it, so that a project can be moved."""

    files: dict[str, str | None]
    """Each file's signature at first use, or in a stored trace its digest. None if missing."""
    searches: dict[str, str]
    """The digest of each glob pattern's matches."""


class Journal:
    """The first use of each file in one job, also by the job's forked workers."""

    def __init__(self) -> None:
        self._folder, self._started = Path.cwd(), time.time_ns()
        self._noted: set[tuple[Use, str]] = set()
        self._has_spawned = False
        self._file: IO[bytes] = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115

    def note(self, use: Use, path: Path) -> None:
        """For a search, `path` is a glob pattern."""
        location = path.absolute()
        name = name_within(location, self._folder)
        if (use, name) in self._noted or is_installed(str(location)):
            return
        self._noted.add((use, name))
        self._has_spawned |= use == "spawn"
        state = digest_of_matches(name, self._folder) if use == "search" else signature(location)
        is_new = use == "read" and state and location.stat().st_ctime_ns > self._started
        if is_new and self._has_spawned:
            use = "write"
        self._file.write(json.dumps([use, name, state]).encode() + b"\n")

    def has_read(self, path: Path) -> bool:
        return ("read", name_within(path.absolute(), self._folder)) in self._noted

    def reads(self) -> Reads:
        """Without what the job made itself, or a cache or a log would make it due for ever."""
        self._file.seek(0)
        first: dict[Use, dict[str, str]] = defaultdict(dict)
        for use, name, state in map(json.loads, self._file.read().splitlines()):
            first[use].setdefault(name, state)
        files: dict[str, str | None] = {}
        for name, state in (first["mention"] | first["update"] | first["read"]).items():
            now = signature(self._folder / name)
            may_be_output = name in first["update"] or name not in first["read"] or now is None
            if name not in first["write"] and (now == state or not may_be_output):
                files[name] = state
        searches = first["search"]
        if first["write"] or first["update"] or first["spawn"]:
            searches = {pattern: digest_of_matches(pattern, self._folder) for pattern in searches}
        return Reads(files, searches)

    def close(self) -> None:
        self._file.close()


def name_within(path: Path, folder: Path) -> str:
    """The path from the folder, if it lies in it."""
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def signature(path: Path) -> str | None:
    """It changes whenever the file does. None if there is no such file."""
    if not os.path.isfile(path):
        return None
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def digest_of_matches(pattern: str, folder: Path) -> str:
    matches = glob.glob(pattern, root_dir=folder, recursive=True)
    names = sorted(name for name in matches if "__pycache__" not in name)
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()


def is_installed(path: str) -> bool:
    """Whether this belongs to Python, to an installed package or to the machine."""
    return f"{path}/".startswith(_installation_folders())


@cache
def _installation_folders() -> tuple[str, ...]:
    folders: list[str | Path] = [
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *filter(_holds_packages, map(Path, sys.path)),
        PACKAGE,
        *_SYSTEM_FOLDERS,
    ]
    forms = (form(folder) for folder in folders for form in (os.path.abspath, os.path.realpath))
    return tuple({f"{form}/" for form in forms})


def _holds_packages(folder: Path) -> bool:
    """As `pip install --target` or a cluster's module leaves them. The project never counts."""
    return any(folder.glob("*.dist-info")) and not Path.cwd().is_relative_to(folder.resolve())
