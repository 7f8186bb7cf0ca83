"""Writing where a user asks, without harm to an input, a folder, a device or the store."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
        self.name = name
        self.path = path = Path(name).absolute()
        if path.is_dir() or os.path.basename(name) in ("", ".", ".."):
            raise UserError(f"{name or '.'} is a folder. Name a file, which may be inside it.")
        self.is_stream = path.is_fifo() or path.is_char_device()
        self.is_stream |= bool(_DESCRIPTOR.fullmatch(str(path)))
        if self.is_stream and not path.is_file():
            return
        if path.exists() and not path.is_file():
            raise UserError(f"{name} is a disk or a socket. Name a file.")
        holder = next(filter(Path.exists, outside_the_store(name).parents))
        if not self.is_stream and not (holder.is_dir() and os.access(holder, os.W_OK)):
            raise UserError(f"{name} cannot be written, as {holder} is no folder to write in.")

    def refuse_replacing_content(self, content: bytes) -> None:
        """A pipe does not tell which file it reads, as in `cat f | mtadapt translate -o f`."""
        is_as_long = self.path.is_file() and self.path.stat().st_size == len(content)
        if content and is_as_long and self.path.read_bytes() == content:
            raise _overwriting(self, "the text to translate")


def refuse_replacing(outputs: Sequence[OutputFile], inputs: Iterable[InputFile]) -> None:
    """Refuse an output that is one of the inputs, by any name or link."""
    existing = {_identity(file.path): file for file in outputs if file.path.is_file()}
    if not existing:
        return
    for path, role in inputs:
        if path.is_file() and _identity(path) in existing:
            raise _overwriting(existing[_identity(path)], role)
        if path.is_dir():
            for file in existing.values():
                if file.path.resolve().is_relative_to(path.resolve()):
                    raise _overwriting(file, role)


def write_all(contents: Mapping[OutputFile, bytes]) -> None:
    """Replace no file until all are written, so that a full disk or a signal leaves no mixture."""
    files = {
        file.path.resolve(): content for file, content in contents.items() if not file.is_stream
    }
    with exiting_at_signals(), ExitStack() as written:
        for folder in sorted({f for path in files for f in path.parents if not f.exists()}):
            written.callback(_remove_if_empty, folder)
        for path, content in files.items():
            scratch = written.enter_context(atomic_path(path))
            scratch.write_bytes(content)
            if path.exists():
                shutil.copymode(path, scratch)
    for file, content in contents.items():
        if file.is_stream:
            with file.path.open("ab") as stream:
                stream.write(content)


@contextmanager
def exiting_at_signals() -> Iterator[None]:
    """Unwind as at Ctrl-C, so that what is half written is removed."""
    before = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    for number, handler in before.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _identity(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_dev, stat.st_ino


def _overwriting(file: OutputFile, role: str) -> UserError:
    return UserError(f"That would overwrite {file.name}, which is {role}. Name another file.")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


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
