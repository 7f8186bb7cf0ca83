"""Files of tensors, written whole and read without running pickled code."""

import os
import pickle
from pathlib import Path
from typing import Any

import torch

from mtadapt.models.protocols import DamagedCheckpointError
from mtadapt.store.files import atomic_path


def read_tensors(path: Path) -> dict[str, Any]:
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
        raise DamagedCheckpointError(
            f"{path} is damaged or missing. Restore it from a copy."
        ) from error


def write_tensors(content: dict[str, Any], path: Path) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:
            # torch hides the system's reason, such as a full disk, behind an error of its own.
            raise error.__context__ or error from None
        file.flush()
        os.fsync(file.fileno())
