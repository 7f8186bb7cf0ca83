"""Snakemake's locks on a working directory: a dead run's are dropped, and all others stay.

Snakemake cannot tell a dead run's locks from a live one's. And a run that ends removes the whole
folder of locks, with those of every other workflow that is running in the directory.
"""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

import snakemake.workflow
from snakemake.persistence.file import FilePersistence

# To Snakemake, this is one more locked path.
_MARK = "# mtadapt: this lock counts for as long as a process holds the file with flock\n"


class _CarefulPersistence(FilePersistence):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._folder, self._held = Path(self._lockdir), ExitStack()

    def _read_locks(self) -> Iterator[tuple[str, str]]:
        for kind in ("input", "output"):
            for path in self._folder.glob(f"*.{kind}.lock"):
                with suppress(FileNotFoundError):
                    if not _is_of_a_dead_run(path):
                        yield from ((kind, line.strip()) for line in path.read_text().splitlines())

    def _write_locks(self, lock_type: str, keys: Iterable[str]) -> None:
        self._folder.mkdir(exist_ok=True)
        for path in self._folder.glob(f"*.{lock_type}.lock"):
            with suppress(FileNotFoundError):
                if _is_of_a_dead_run(path):
                    path.unlink()
        for number in count():
            path = self._folder / f"{number}.{lock_type}.lock"
            with suppress(FileExistsError):
                file = self._held.enter_context(path.open("x"))
                break
        self._held.callback(path.unlink, missing_ok=True)
        fcntl.flock(file, fcntl.LOCK_EX)
        file.writelines([_MARK, *(f"{key}\n" for key in keys)])
        file.flush()

    def _delete_locks(self) -> None:
        self._held.close()

    def cleanup_locks(self) -> None:
        """`--unlock` asks for every lock to go."""
        super()._delete_locks()


def take_over() -> None:
    """Call this while the Snakefile is read, before Snakemake looks at any lock."""
    snakemake.workflow.FilePersistence = _CarefulPersistence


def _is_of_a_dead_run(path: Path) -> bool:
    with path.open() as file:
        if file.readline() != _MARK:
            return False
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
