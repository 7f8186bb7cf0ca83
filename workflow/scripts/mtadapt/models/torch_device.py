"""What torch makes of a `Device`: whether it can use the cards, and in which precision."""

import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from mtadapt.device import Device
from mtadapt.installation import ADVICE_ON_OLD_GPUS

log = logging.getLogger(__name__)

_FIRST_CAPABILITY_WITH_BF16 = 8


def start_torch(device: Device) -> Device:
    """Return the device without any cards that torch cannot use.

    If the device owns the process, this also tunes torch for it.
    """
    problem = gpu_problem() if device.on_gpu else None
    if problem:
        log.warning(f"{problem} {ADVICE_ON_OLD_GPUS}")
    if device.on_gpu and (problem or not torch.cuda.device_count()):
        device = device.without_gpus()
    if not device.owns_process:
        return device
    torch.set_num_threads(device.threads)
    torch.set_flush_denormal(True)
    if problem:
        # fairseq puts a tensor on any card that is available, and CUDA has read the variable.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        torch.cuda.is_available = lambda: False
    if device.on_gpu:
        # From the H100 on, cuDNN's attention comes first, and plans anew for each shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def gpu_problem() -> str | None:
    """Say why torch cannot use the cards that it counts, if it cannot."""
    count = torch.cuda.device_count()
    if not count:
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


def precision_of(device: Device) -> torch.dtype:
    """Choose the type to compute in. Weights and optimiser state stay float32 on every device."""
    return reduced_precision(device.on_gpu, device.index) if device.is_mixed else torch.float32


def reduced_precision(on_gpu: bool, index: int = 0) -> torch.dtype:
    if on_gpu:
        return torch.bfloat16 if has_bfloat16(index) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def has_bfloat16(index: int) -> bool:
    """On an older card, torch would emulate it slowly."""
    return torch.cuda.get_device_capability(index)[0] >= _FIRST_CAPABILITY_WITH_BF16


def available_bytes(device: torch.device) -> int | None:
    """Count what is free on a card, with what torch holds there unused. A CPU gives None."""
    if device.type != "cuda":
        return None
    free, _ = torch.cuda.mem_get_info(device)
    return free + torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)


@contextmanager
def computing_in(precision: torch.dtype, device: torch.device) -> Iterator[None]:
    with ExitStack() as stack:
        if precision != torch.float32:
            stack.enter_context(torch.autocast(device.type, precision))
            if device.type == "cpu":
                # The CPU's fused attention is slower in bfloat16 than the plain one.
                stack.enter_context(sdpa_kernel(SDPBackend.MATH))
        yield
