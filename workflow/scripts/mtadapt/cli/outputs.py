"""Writing where a user asks, without harm to an input, a folder, a device or the store."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path

# Behind one of these may be a file that the shell appends to.
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/[^/]+/fd/\d+")


class InputFile(NamedTuple):
    path: Path
    """A folder stands for all that it holds."""
    role: str
    """What it is to the command, as in "the glossary"."""


class OutputFile:
    """It is checked at once, so that a refusal comes before the work."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.path = path = Path(name).absolute()
        if path.is_dir() or os.path.basename(name) in ("", ".", ".."):
            raise UserError(f"{name or '.'} is a folder. Name a file, which may be inside it.")
        self.is_stream = path.is_fifo() or path.is_char_device()
        self.is_stream |= bool(_DESCRIPTOR.fullmatch(str(path)))
        if path.exists() and not (path.is_file() or self.is_stream):
            raise UserError(f"{name} is a disk or a socket. Name a file.")
        outside_the_store(name)

    def refuse_replacing(self, inputs: Iterable[InputFile]) -> None:
        """Refuse to be one of these files, by any name or link. A new file is none of them."""
        if not self.path.is_file():
            return
        for path, role in inputs:
            is_inside = path.is_dir() and self.path.resolve().is_relative_to(path.resolve())
            if is_inside or (path.is_file() and path.samefile(self.path)):
                raise UserError(
                    f"That would overwrite {self._name}, which is {role}. Name another file."
                )

    def write(self, content: bytes) -> None:
        if self.is_stream:
            with self.path.open("ab") as stream:
                stream.write(content)
            return
        with atomic_path(self.path.resolve()) as scratch:
            scratch.write_bytes(content)
            if self.path.exists():
                shutil.copymode(self.path, scratch)


def outside_the_store(name: str | Path) -> Path:
    """The path with its links followed. The store of any project is refused."""
    path = Path(os.path.realpath(name))
    if path.is_symlink():
        raise UserError(f"{name} is a link that leads back to itself. Name another path.")
    for folder in (path, *path.parents):
        is_artefact = re.search(r"-[0-9a-f]{12}$", folder.name) and (folder / "spec.json").exists()
        is_store = folder.name == "store" and any(folder.glob("*/*/spec.json"))
        if is_artefact or is_store:
            raise UserError(
                f"{name} leads into the store ({folder}), which only the workflow may change. "
                "Name another path."
            )
    return path
