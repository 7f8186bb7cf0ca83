"""One training process per GPU, all on one machine."""

import logging
import multiprocessing
import tempfile
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import torch
import torch.distributed

from mtadapt.nmt.device import tune_cpu

Result = TypeVar("Result")

# The others wait this long at most while the first worker validates and saves.
TIMEOUT = timedelta(hours=1)


def run_workers(
    work: Callable[[torch.device, int], Result], workers: int, on_gpus: bool, threads: int
) -> Result:
    """Call `work(device, workers)` in each worker. This process is the first of them."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = (work, workers, on_gpus, threads, Path(scratch, "rendezvous"))
        context = multiprocessing.get_context("spawn")
        others = [context.Process(target=_join, args=(r, *arguments)) for r in range(1, workers)]
        for process in others:
            process.start()
        try:
            return _join(0, *arguments)
        finally:
            for process in others:
                process.kill()
                process.join()


def _join(
    rank: int,
    work: Callable[[torch.device, int], Result],
    workers: int,
    on_gpus: bool,
    threads: int,
    rendezvous: Path,
) -> Result:
    tune_cpu(max(threads // workers, 1))
    device = torch.device("cuda", rank) if on_gpus else torch.device("cpu")
    if on_gpus:
        torch.cuda.set_device(device)
    if rank:
        logging.disable(logging.WARNING)
    if workers > 1:
        torch.distributed.init_process_group(
            "nccl" if on_gpus else "gloo",
            init_method=rendezvous.as_uri(),
            world_size=workers,
            rank=rank,
            timeout=TIMEOUT,
        )
    return work(device, workers)
