"""What a job or a command computes on. This needs no torch."""

import ctypes
import gc
import os
import platform
from dataclasses import dataclass, replace
from typing import Literal

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4
# oneDNN compiles a bfloat16 product for each shape, and nearly every batch has a new one. Its two
# caches would grow by over a gigabyte. This many kernels serve one update.
_KERNEL_CACHES, _KERNELS_KEPT = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"), 64


@dataclass(frozen=True, kw_only=True)
class Device:
    """Says where and how to compute. A job or a command makes one, and passes it down."""

    gpus: int = 0
    """How many cards to use. With none, the CPU computes."""
    index: int = 0
    """The card on which this process keeps a torch model."""
    threads: int = 1
    callers: int = 1
    """How many threads may ask one engine to search at once, and not wait for each other."""
    mixed_precision: bool | None = None
    fast_path: bool | None = None
    """Chooses only kernels, whose results differ by no more than rounding."""
    owns_process: bool = False
    """Set by `tune_process`. If not, the process is another program's, and is left as it is."""

    @property
    def on_gpu(self) -> bool:
        return self.gpus > 0

    @property
    def kind(self) -> Literal["cpu", "cuda"]:
        return "cuda" if self.on_gpu else "cpu"

    @property
    def torch_name(self) -> str:
        return f"cuda:{self.index}" if self.on_gpu else "cpu"

    @property
    def is_fast(self) -> bool:
        """Unless asked for, the fast path is off on GPUs, where it has never run."""
        return not self.on_gpu if self.fast_path is None else self.fast_path

    @property
    def is_mixed(self) -> bool:
        """Unless asked otherwise, a CPU stays in float32, so that every kind trains alike."""
        return self.on_gpu if self.mixed_precision is None else self.mixed_precision

    def without_gpus(self) -> "Device":
        return replace(self, gpus=0, index=0)


CPU = Device()


def count_gpus() -> int:
    """Ask NVIDIA's driver how many cards this process may use."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    count = ctypes.c_int()
    has_failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return 0 if has_failed else count.value


def free_gpu_bytes(index: int) -> int:
    """Ask the driver how much memory is free on a card that this process already computes on."""
    driver = ctypes.CDLL("libcuda.so.1")
    card, context = ctypes.c_int(), ctypes.c_void_p()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    statuses = [
        driver.cuDeviceGet(ctypes.byref(card), index),
        driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), card),
        driver.cuCtxPushCurrent_v2(context),
        driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)),
        driver.cuCtxPopCurrent_v2(ctypes.byref(context)),
        driver.cuDevicePrimaryCtxRelease_v2(card),
    ]
    if any(statuses):
        raise OSError(f"NVIDIA's driver cannot tell the free memory of GPU {index}: {statuses}")
    return free.value


def tune_process(device: Device) -> Device:
    """Tune the whole process for running models, and let `start_torch` tune torch too.

    Only mtadapt's own jobs and commands call this.
    """
    if platform.libc_ver()[0] == "glibc":
        # Or each large tensor is mapped, faulted in and unmapped again at every step.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        # A thread's own heaps, of this size, are otherwise unmapped as soon as they are empty.
        libc.mallopt(_M_TOP_PAD, 1 << 26)
    for cache in _KERNEL_CACHES:
        os.environ.setdefault(cache, str(_KERNELS_KEPT))
    return replace(device, owns_process=True)


def release_freed_memory() -> None:
    """Call this between two kinds of work, as one's leftovers seldom fit the other's needs."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
