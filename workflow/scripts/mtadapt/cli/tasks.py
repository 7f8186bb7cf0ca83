"""The documents that `translate` is given, and where the translation of each goes."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from mtadapt.cli.outputs import OutputFile
from mtadapt.documents.deliveries import translated_suffix
from mtadapt.documents.formats.names import BY_SUFFIX
from mtadapt.errors import UserError

# Word keeps such a file beside each document that is open.
_OF_A_LOCK = "~$"


class Task(NamedTuple):
    name: str
    """As the user wrote it."""
    path: Path | None
    """None for standard input."""
    output: OutputFile | None
    """None for standard output."""


class Tasks(NamedTuple):
    tasks: list[Task]
    go_to_a_folder: bool
    passed_over: Sequence[Path] = ()
    """What the folders hold of other kinds."""


def find_tasks(files: Sequence[Path], output: str | None, stated_format: str | None) -> Tasks:
    """Pair each document with its output, or refuse the command before any work."""
    for file in files:
        if not file.exists():
            raise UserError(f"There is no file {file}.")
    folders = [file for file in files if file.is_dir()]
    names_a_folder = bool(files and output and output.endswith(os.sep))
    if len(files) < 2 and not folders and not names_a_folder:
        name, path = (str(files[0]), files[0].absolute()) if files else ("The input", None)
        return Tasks([Task(name, path, None if output is None else OutputFile(output))], False)
    if folders and stated_format:
        raise UserError(
            "In a folder, a file's name tells its format. For --format, name the files."
        )
    folder = _output_folder(output)
    placed, passed_over = [], []
    for file in files:
        if file not in folders:
            placed.append((file, Path(file.name)))
            continue
        for path in _files_under(file, folder):
            is_document = path.suffix.lower() in BY_SUFFIX and not path.name.startswith(_OF_A_LOCK)
            # A broken link is refused in its turn.
            if is_document and (path.is_file() or not path.exists()):
                placed.append((path, path.relative_to(file)))
            else:
                passed_over.append(path)
    if not placed:
        raise UserError(
            f"{' and '.join(map(str, folders))}: no file there is one of {', '.join(BY_SUFFIX)}."
        )
    return Tasks(_without_clashes(placed, folder), True, passed_over)


def _output_folder(name: str | None) -> Path:
    if not name:
        raise UserError("Several files, or a folder, go to a folder. Name it with --output.")
    folder = Path(name)
    is_named_as_a_file = folder.suffix.lower() in BY_SUFFIX and not name.endswith(os.sep)
    if not folder.is_dir() and (folder.exists() or is_named_as_a_file):
        raise UserError(
            f"{name} names a file, but several files, or a folder, go to a folder. "
            "If a pattern after --memory or --glossary gave these files, put it in quotes."
        )
    return folder


def _files_under(top: Path, output: Path) -> Iterator[Path]:
    """Without what is hidden, and the output folder. A link to a folder counts as a file."""

    def refuse(error: OSError) -> NoReturn:
        raise error

    for parent, folders, files in os.walk(top, onerror=refuse):
        inner = [Path(parent, name) for name in sorted(folders) if not name.startswith(".")]
        inner = [path for path in inner if path.resolve() != output.resolve()]
        folders[:] = [path.name for path in inner]
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from filter(Path.is_symlink, inner)


def _without_clashes(placed: Sequence[tuple[Path, Path]], folder: Path) -> list[Task]:
    tasks: dict[Path, Task] = {}
    for file, place in placed:
        name = folder / place.with_suffix(translated_suffix(place))
        task = Task(str(file), file.absolute(), OutputFile(str(name)))
        earlier = tasks.setdefault(name.resolve(), task)
        if earlier.path != task.path:
            raise UserError(
                f"{earlier.name} and {file} would both be written to {name}. Translate them apart."
            )
    return list(tasks.values())
