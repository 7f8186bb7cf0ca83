"""What exports of both kinds share: filling a folder, and saying what it holds."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from mtadapt.corpora.corrections_log import Contents
from mtadapt.errors import UserError
from mtadapt.store import locks
from mtadapt.store.files import Json, remove
from mtadapt.translator.description import DESCRIPTION

LEARNT_TEXT = "A model can repeat words and sentences of the text that it was trained on."
_SCRATCH = ".export.partial"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Taught(NamedTuple):
    log: Contents
    learnt: int
    """How many corrections the exported model has learnt."""

    @property
    def learnt_text(self) -> str:
        """Say what a model may give away."""
        learnt = f" It has also learnt {self.learnt:,} correction(s), which it may repeat too."
        return LEARNT_TEXT + learnt * bool(self.learnt)


NOTHING_TAUGHT = Taught(Contents(), 0)


def contents_in_words(parts: Iterable[str]) -> str:
    return "\n".join(
        ["Before you share this folder, know that it holds:", *(f"- {part}" for part in parts)]
    )


def public_name(parent: Json) -> str:
    """A pretrained model's name on the Hub, or its folder's name without the user's path to it."""
    return str(parent["name"] if parent["commit"] else Path(parent["name"]).name)


def require_empty(folder: Path) -> None:
    """What a killed export left does not count."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file. Name a new folder.")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"{nearest} cannot be written to. Name another folder.")
    if nearest != folder:
        return
    names = sorted(path.name for path in folder.iterdir() if path.name != _SCRATCH)
    if names:
        raise UserError(
            f"{folder} exists and is not empty: it holds {names[0]}. Name a new folder."
        )


@contextmanager
def filling(destination: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move to `destination` on success.

    An empty folder stays the same folder, as a shell may be in it or a disk mounted on it.
    """
    require_empty(destination)
    is_new, scratch = not destination.exists(), destination / _SCRATCH
    with ExitStack() as lock:
        if not lock.enter_context(locks.alone_in(scratch)):
            raise UserError(f"Another export is writing to {destination}. Name a new folder.")
        try:
            files = scratch / "files"
            remove(files)
            files.mkdir()
            yield files
            # Last, so that a folder which opens is whole.
            for path in sorted(files.iterdir(), key=lambda path: path.name == DESCRIPTION):
                path.rename(destination / path.name)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise UserError(
                f"{destination} could not be written: {error.strerror}. "
                "Make room there, or name a folder on another disk."
            ) from error
        finally:
            # NFS cannot remove a folder while a file in it is open.
            lock.close()
            remove(scratch)
            if is_new:
                with suppress(OSError):
                    destination.rmdir()
