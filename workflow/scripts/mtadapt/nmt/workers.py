"""One training process per GPU, all on one machine."""

import logging
import multiprocessing
import signal
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import torch
import torch.distributed

from mtadapt.nmt.device import mixed_precision_of, tune_cpu

Result = TypeVar("Result")

# The others wait this long at most while the first worker validates and saves.
TIMEOUT = timedelta(hours=1)


@dataclass(frozen=True)
class Team:
    size: int
    on_gpus: bool
    threads: int
    mixed_precision: bool
    fast_path: bool | None = None


@dataclass(frozen=True)
class Worker:
    team: Team
    device: torch.device
    precision: torch.dtype


def run_workers(work: Callable[[Worker], Result], team: Team) -> Result:
    """Call `work` in each worker. This process is the first of them."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = (work, team, Path(scratch, "rendezvous"))
        context = multiprocessing.get_context("spawn")
        others = [context.Process(target=_join, args=(r, *arguments)) for r in range(1, team.size)]
        for process in others:
            process.start()
        try:
            return _join(0, *arguments)
        finally:
            for process in others:
                process.kill()
                process.join()
            if torch.distributed.is_initialized() and not team.on_gpus:
                torch.distributed.destroy_process_group()


def _join(rank: int, work: Callable[[Worker], Result], team: Team, rendezvous: Path) -> Result:
    tune_cpu(max(team.threads // team.size, 1))
    device = torch.device("cuda", rank) if team.on_gpus else torch.device("cpu")
    if team.on_gpus:
        torch.cuda.set_device(device)
    if rank:
        logging.disable(logging.WARNING)
        # The first worker needs the others to finish its update before it saves.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if team.size > 1:
        torch.distributed.init_process_group(
            "nccl" if team.on_gpus else "gloo",
            init_method=rendezvous.as_uri(),
            world_size=team.size,
            rank=rank,
            timeout=TIMEOUT,
        )
    precision = mixed_precision_of(device) if team.mixed_precision else torch.float32
    return work(Worker(team, device, precision))
