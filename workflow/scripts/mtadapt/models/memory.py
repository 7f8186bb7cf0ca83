"""Refusing a model that this machine's memory cannot hold."""

import os
from contextlib import suppress
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.installation import CLUSTER_VARIABLE

_OF_A_CONTAINER = Path("/sys/fs/cgroup/memory.max")
# For torch, transformers and a batch
_BESIDE_THE_WEIGHTS = 2e9


def machine_bytes() -> int:
    """All the memory that this machine or container has, be it free or not."""
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):
        return min(installed, int(_OF_A_CONTAINER.read_text()))
    return installed


def require_memory_to_fetch(name: str, parameters: int) -> None:
    """A cluster's login node only fetches, so its own memory says nothing."""
    if CLUSTER_VARIABLE not in os.environ and needed_bytes(parameters, 2) > machine_bytes():
        raise UserError(
            f"{name} has {parameters / 1e9:.1f} billion weights, and needs "
            f"{needed_bytes(parameters, 2) / 1e9:.0f} GB of memory in 16 bits, or "
            f"{needed_bytes(parameters, 4) / 1e9:.0f} GB in float32. This machine has "
            f"{machine_bytes() / 1e9:.0f} GB. Name a smaller model, or an `endpoint`."
        )


def require_memory_for_float32(parameters: int, advice: str) -> None:
    if needed_bytes(parameters, 4) > machine_bytes():
        raise UserError(
            f"In float32 this model needs {needed_bytes(parameters, 4) / 1e9:.0f} GB of memory, "
            f"and this machine has {machine_bytes() / 1e9:.0f} GB. {advice}"
        )


def needed_bytes(parameters: int, bytes_each: int) -> float:
    return parameters * bytes_each + _BESIDE_THE_WEIGHTS
