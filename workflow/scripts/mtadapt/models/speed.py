"""What makes a CPU faster, and needs no torch."""

import ctypes
import gc
import platform

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4


def is_fast(fast_path: bool | None, on_gpu: bool) -> bool:
    """Unless asked for, the fast path is off on GPUs, where it has never run."""
    return not on_gpu if fast_path is None else fast_path


def keep_freed_memory() -> None:
    """Or each large tensor is mapped, faulted in and unmapped again at every step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        # A thread's own heaps, of this size, are otherwise unmapped as soon as they are empty.
        libc.mallopt(_M_TOP_PAD, 1 << 26)


def release_freed_memory() -> None:
    """Between two kinds of work, as one's leftovers seldom fit the other's needs."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
