"""Getting the most from the device at hand."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from mtadapt.models.protocols import Worker
from mtadapt.models.speed import keep_freed_memory

_FIRST_CAPABILITY_WITH_BF16 = 8
# oneDNN compiles a bfloat16 product for each shape, and nearly every batch has a new one. Its two
# caches would grow by over a gigabyte. This many kernels serve one update.
_KERNEL_CACHES, _KERNELS_KEPT = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"), 64


def visible_gpus() -> int:
    return torch.cuda.device_count()


def precision_of(worker: Worker) -> torch.dtype:
    """The type to compute in. Weights and optimiser state stay float32 on every device."""
    if not worker.mixed_precision:
        return torch.float32
    return reduced_precision(worker.on_gpu, worker.rank)


def reduced_precision(on_gpu: bool, rank: int = 0) -> torch.dtype:
    if on_gpu:
        has_bf16 = torch.cuda.get_device_capability(rank)[0] >= _FIRST_CAPABILITY_WITH_BF16
        return torch.bfloat16 if has_bf16 else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


@contextmanager
def computing_in(precision: torch.dtype, device: torch.device) -> Iterator[None]:
    with ExitStack() as stack:
        if precision != torch.float32:
            stack.enter_context(torch.autocast(device.type, precision))
            if device.type == "cpu":
                # The CPU's fused attention is slower in bfloat16 than the plain one.
                stack.enter_context(sdpa_kernel(SDPBackend.MATH))
        yield


def tune_cpu(threads: int) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    keep_freed_memory()
    for cache in _KERNEL_CACHES:
        os.environ.setdefault(cache, str(_KERNELS_KEPT))
