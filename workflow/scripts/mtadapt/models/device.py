"""Getting the most from the device at hand."""

import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from mtadapt.installation import ADVICE_ON_OLD_GPUS
from mtadapt.models.protocols import Worker
from mtadapt.models.speed import keep_freed_memory

log = logging.getLogger(__name__)

_FIRST_CAPABILITY_WITH_BF16 = 8
# oneDNN compiles a bfloat16 product for each shape, and nearly every batch has a new one. Its two
# caches would grow by over a gigabyte. This many kernels serve one update.
_KERNEL_CACHES, _KERNELS_KEPT = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"), 64


def visible_gpus() -> int:
    """Those that this torch can compute on. If it cannot, it is kept from trying."""
    if problem := gpu_problem():
        log.warning(f"{problem} {ADVICE_ON_OLD_GPUS}")
        # fairseq puts a tensor on any card that is available, and CUDA has read the variable.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        torch.cuda.is_available = lambda: False
        return 0
    if count := torch.cuda.device_count():
        tune_gpu()
    return count


def gpu_problem() -> str | None:
    """Why torch cannot use the cards that it counts. Counting them does not start CUDA."""
    if not (count := torch.cuda.device_count()):
        return None
    build = f"torch {torch.__version__}"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if not torch.cuda.is_available():
            return f"The driver cannot start CUDA {torch.version.cuda}, which {build} needs."
        for device in range(count):
            major, minor = torch.cuda.get_device_capability(device)
            if not _has_kernels(major, minor):
                card = torch.cuda.get_device_name(device)
                return f"{build} has no kernels for the {card} (capability {major}.{minor})."
    return None


def _has_kernels(major: int, minor: int) -> bool:
    """A binary serves later cards of its own generation, and `compute` code every later card."""
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    return not built or any(
        (int(first), int(second)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, second in built
    )


def tune_gpu() -> None:
    # From the H100 on, cuDNN's attention comes first, and plans anew for each shape of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)


def uses_mixed_precision(stated: bool | None, on_gpu: bool) -> bool:
    """Unless it is asked for, a CPU stays in float32, so that every kind of CPU trains alike."""
    return on_gpu if stated is None else stated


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
