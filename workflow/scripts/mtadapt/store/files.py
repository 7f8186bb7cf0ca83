"""Files that are either whole or absent, and the versioned manifests that describe them."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from mtadapt.errors import DamagedFileError, UserError

FORMAT_VERSION = 1

Json = dict[str, Any]


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or a folder, that becomes `path` on success.

    A folder that holds anything is never replaced.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        os.replace(scratch, path)
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise
    finally:
        remove(scratch)


def link_or_copy(source: Path, destination: Path) -> None:
    """Stored files are replaced and never edited, so two folders can share one."""
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: Path) -> Iterator[TextIO]:
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_text(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def stored_lines(path: Path) -> Iterator[str]:
    """Read a file that `write_lines` wrote. Only LF ends a line."""
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.removesuffix("\n")


def write_manifest(path: Path, content: Mapping[str, Any]) -> None:
    with atomic_text(path) as file:
        json.dump({"format": FORMAT_VERSION, **content}, file, indent=2, ensure_ascii=False)
        file.write("\n")


def read_manifest(path: Path) -> Json:
    try:
        content: Json = json.loads(path.read_text(encoding="utf-8"))
        version = content.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFileError(path) from error
    check_format(version, path)
    return content


def readable_manifest(path: Path) -> Json | None:
    """None if it is missing or damaged."""
    with suppress(FileNotFoundError, DamagedFileError):
        return read_manifest(path)
    return None


def check_format(version: int, path: Path, latest: int = FORMAT_VERSION) -> None:
    if version > latest:
        raise UserError(f"{path} has format {version}, from a later release. Upgrade mtadapt.")
