"""One training process per GPU, all on one machine."""

import logging
import multiprocessing
import signal
import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
import torch.distributed

from mtadapt.models.device import tune_cpu
from mtadapt.models.protocols import Worker

Result = TypeVar("Result")

# The others wait this long at most while the first worker validates and saves.
TIMEOUT = timedelta(hours=1)


def run_workers(work: Callable[[Worker], Result], first: Worker) -> Result:
    """Call `work` in each worker. This process is the first of them."""
    with tempfile.TemporaryDirectory() as scratch:
        join = partial(_join, work, Path(scratch, "rendezvous"))
        start = multiprocessing.get_context("spawn").Process
        others = [start(target=join, args=[replace(first, rank=r)]) for r in range(1, first.count)]
        for process in others:
            process.start()
        try:
            return join(first)
        finally:
            for process in others:
                process.kill()
                process.join()
            if torch.distributed.is_initialized() and not first.on_gpu:
                torch.distributed.destroy_process_group()


def _join(work: Callable[[Worker], Result], rendezvous: Path, worker: Worker) -> Result:
    tune_cpu(max(worker.threads // worker.count, 1))
    if worker.on_gpu:
        torch.cuda.set_device(worker.rank)
    if worker.rank:
        logging.disable(logging.WARNING)
        # The first worker needs the others to finish its update before it saves.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if worker.count > 1:
        torch.distributed.init_process_group(
            "nccl" if worker.on_gpu else "gloo",
            init_method=rendezvous.as_uri(),
            world_size=worker.count,
            rank=worker.rank,
            timeout=TIMEOUT,
        )
    return work(worker)
