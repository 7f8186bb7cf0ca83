"""One training process per GPU, all on one machine."""

import logging
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

import torch
import torch.distributed

from mtadapt.device import tune_process
from mtadapt.models.protocols import Worker
from mtadapt.models.torch_device import start_torch

log = logging.getLogger(__name__)
Result = TypeVar("Result")

# The others wait this long at most while the first worker validates and saves.
TIMEOUT = timedelta(hours=1)
SECONDS_TO_NAME_A_CAUSE = 2
_RENDEZVOUS = "rendezvous"


def run_workers(work: Callable[[Worker], Result], first: Worker) -> Result:
    """Call `work` in each worker. This process is the first of them."""
    if first.count == 1:
        _tune(first)
        return work(first)
    scratch, is_over = Path(tempfile.mkdtemp(prefix="mtadapt-")), threading.Event()
    start = multiprocessing.get_context("spawn").Process
    others: dict[int, BaseProcess] = {
        rank: start(target=_follow, args=[work, scratch, _of_rank(first, rank)])
        for rank in range(1, first.count)
    }
    for process in others.values():
        process.start()
    watcher = threading.Thread(target=_watch, args=[others, scratch, is_over], daemon=True)
    watcher.start()
    try:
        return _join(work, scratch, first)
    except RuntimeError:
        # A broken connection may be only the echo of another worker's error.
        watcher.join(SECONDS_TO_NAME_A_CAUSE)
        raise
    finally:
        is_over.set()
        for process in others.values():
            process.kill()
        watcher.join()
        for process in others.values():
            process.join()
        _leave(scratch, first.device.on_gpu)


def _of_rank(first: Worker, rank: int) -> Worker:
    """All the workers are on one machine, so each takes the card of its rank."""
    return replace(first, rank=rank, device=replace(first.device, index=rank))


def _tune(worker: Worker) -> None:
    device = worker.device
    start_torch(tune_process(replace(device, threads=max(device.threads // worker.count, 1))))
    if device.on_gpu:
        torch.cuda.set_device(device.index)


def _join(work: Callable[[Worker], Result], scratch: Path, worker: Worker) -> Result:
    _tune(worker)
    torch.distributed.init_process_group(
        "nccl" if worker.device.on_gpu else "gloo",
        init_method=(scratch / _RENDEZVOUS).as_uri(),
        world_size=worker.count,
        rank=worker.rank,
        timeout=TIMEOUT,
    )
    return work(worker)


def _leave(scratch: Path, on_gpu: bool) -> None:
    if not on_gpu:
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()
        shutil.rmtree(scratch)
    # NCCL's heartbeat reads the rendezvous until the process ends, and would wait out the time
    # limit if it were gone. So it stays. An orderly end would wait for the other workers.
    elif torch.distributed.is_initialized():
        torch.distributed.distributed_c10d._abort_process_group()


def _follow(work: Callable[[Worker], Result], scratch: Path, worker: Worker) -> None:
    """A worker other than the first, which ends it."""
    logging.disable(logging.WARNING)
    # The first worker needs the others to finish its update before it saves.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    orphaned = threading.Thread(target=_exit_with_the_first, daemon=True)
    orphaned.start()
    try:
        _join(work, scratch, worker)
    except Exception as error:
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        (scratch / str(worker.rank)).write_text(cause, encoding="utf-8")
        os._exit(1)
    orphaned.join()


def _exit_with_the_first() -> None:
    first = multiprocessing.parent_process()
    assert first
    first.join()
    os._exit(1)


def _watch(others: dict[int, BaseProcess], scratch: Path, is_over: threading.Event) -> None:
    """NCCL does not notice a dead worker, and its calls cannot be interrupted."""
    ranks = {process.sentinel: rank for rank, process in others.items()}
    ended = wait(list(ranks))
    if is_over.is_set():
        return
    rank = next(rank for sentinel, rank in ranks.items() if sentinel in ended)
    note = scratch / str(rank)
    cause = note.read_text("utf-8") if note.exists() else "it was killed, perhaps for its memory"
    log.error(f"error: training worker {rank} failed: {cause}")
    os._exit(1)
