"""A process that trains. Where there are several, torchrun starts `main` once for each.

Each keeps a line to the step that launched it. The line brings its work, takes back its log and
its outcome, and ends the worker when it closes.
"""

import logging
import os
import pickle
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from typing import NamedTuple, NoReturn, TypeVar

import torch
import torch.distributed

from mtadapt.device import tune_process
from mtadapt.errors import UserError
from mtadapt.installation import ADVICE_ON_OLD_GPUS
from mtadapt.models.protocols import Worker
from mtadapt.models.torch_device import gpu_problem, start_torch

Result = TypeVar("Result")

# The others wait this long at most while the first worker validates and saves.
TIMEOUT = timedelta(hours=1)
SECONDS_TO_CONNECT = 30
# The kernel probes a quiet line, so a node that is lost or cut off is noticed in half a minute.
_KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}
KEY_VARIABLE = "MTADAPT_WORKERS_KEY"
CANNOT_REACH = "cannot reach"


class Hello(NamedTuple):
    node: str
    local_rank: int


class Assignment(NamedTuple):
    worker: Worker
    on_node: int
    """How many workers share this one's node."""
    store_port: int
    work: bytes
    """Pickled, as its imports are slow, and can wait until the workers have found each other."""


class Linked:
    """The first worker has exchanged a tensor with all the others."""


class Finished(NamedTuple):
    result: object


class Stopped:
    """The first worker has obeyed SIGTERM."""


class Failed(NamedTuple):
    cause: str
    is_plain: bool
    """If not, it may be only the echo of another worker's end."""


def work_as(work: Callable[[Worker], Result], worker: Worker, on_node: int = 1) -> Result:
    """Tune this process for a worker that shares its node's threads, and call `work`."""
    device = worker.device
    share = replace(device, threads=max(device.threads // on_node, 1))
    start_torch(tune_process(share))
    if device.on_gpu:
        torch.cuda.set_device(device.index)
    return work(worker)


def line_on(connected: socket.socket) -> Connection:
    connected.settimeout(None)
    connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name in _KEEPALIVE.keys() & vars(socket).keys():
        connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEPALIVE[name])
    return Connection(connected.detach())


class _Line(QueueHandler):
    """The worker's end. As a handler, it has the step log a record as its own."""

    def __init__(self, host: str, port: int) -> None:
        super().__init__(None)  # type: ignore[arg-type]
        key = os.environ.pop(KEY_VARIABLE).encode()
        self.connection = line_on(socket.create_connection((host, port), SECONDS_TO_CONNECT))
        answer_challenge(self.connection, key)
        deliver_challenge(self.connection, key)

    def enqueue(self, record: object) -> None:
        assert self.lock
        with self.lock, suppress(OSError):
            self.connection.send(record)

    def obey(self) -> NoReturn:
        """NCCL's calls cannot be interrupted, and its orderly end would wait for the others."""
        with suppress(EOFError, OSError):
            while True:
                os.kill(os.getpid(), self.connection.recv())
        os._exit(0)


def main(host: str, port: int) -> None:
    node = os.environ.get("SLURMD_NODENAME", "this machine")
    try:
        line = _Line(host, port)
        line.enqueue(Hello(node, int(os.environ["LOCAL_RANK"])))
        assignment: Assignment = line.connection.recv()
    except (EOFError, OSError) as error:
        sys.exit(f"error: {node} {CANNOT_REACH} {host} on port {port}: {error}")
    threading.Thread(target=line.obey).start()
    is_first = assignment.worker.rank == 0
    logging.basicConfig(handlers=[line], format="%(message)s", force=True)
    logging.getLogger("mtadapt").setLevel(logging.INFO if is_first else logging.ERROR)
    if not is_first:
        # The first alone decides when to stop, and needs the others to finish its update.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def link_and_work(worker: Worker) -> object:
        _link(worker, host, assignment.store_port)
        if is_first:
            line.enqueue(Linked())
        return pickle.loads(assignment.work)(worker)

    try:
        _check_cards(assignment.worker)
        result = work_as(link_and_work, assignment.worker, assignment.on_node)
        if is_first:
            line.enqueue(Finished(result))
    except SystemExit:
        line.enqueue(Stopped())
    except (UserError, OSError) as error:
        line.enqueue(Failed(str(error), is_plain=True))
    except Exception as error:
        traceback.print_exc()
        line.enqueue(Failed(f"{type(error).__name__}: {error}", is_plain=False))
    # A worker that left now would look lost, and make the others fail.
    threading.Event().wait()


def _check_cards(worker: Worker) -> None:
    """The step has seen only those of its own node."""
    wanted = worker.device.gpus
    if not wanted:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif problem := gpu_problem():
        raise UserError(problem, ADVICE_ON_OLD_GPUS)
    elif (found := torch.cuda.device_count()) < wanted:
        raise UserError(f"Its node was given {wanted} GPU(s), but torch finds {found}.")


def _link(worker: Worker, host: str, port: int) -> None:
    torch.distributed.init_process_group(
        "nccl" if worker.device.on_gpu else "gloo",
        store=torch.distributed.TCPStore(host, port, timeout=TIMEOUT),  # type: ignore[attr-defined]
        world_size=worker.count,
        rank=worker.rank,
        timeout=TIMEOUT,
    )
    # NCCL connects only at its first exchange.
    probe = torch.ones(1, device=worker.device.torch_name)
    torch.distributed.all_reduce(probe)
    probe.item()
