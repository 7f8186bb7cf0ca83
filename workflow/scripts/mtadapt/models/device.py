"""Replaced by `mtadapt.device` and `models/torch_device.py`."""

from mtadapt.device import Device, count_gpus, tune_process
from mtadapt.models.torch_device import gpu_problem, reduced_precision, start_torch

__all__ = ["gpu_problem", "reduced_precision"]


def visible_gpus() -> int:
    return start_torch(Device(gpus=count_gpus())).gpus


def uses_mixed_precision(stated: bool | None, on_gpu: bool) -> bool:
    return on_gpu if stated is None else stated


def tune_cpu(threads: int) -> None:
    start_torch(tune_process(Device(threads=threads)))
