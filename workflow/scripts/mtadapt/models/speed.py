"""Replaced by `mtadapt.device`."""

from mtadapt.device import release_freed_memory

__all__ = ["release_freed_memory"]


def is_fast(fast_path: bool | None, on_gpu: bool) -> bool:
    return not on_gpu if fast_path is None else fast_path


def keep_freed_memory() -> None:
    pass
