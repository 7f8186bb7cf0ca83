"""Starting a training's workers with torchrun, on each node of the job, and watching over them.

The workers meet at this process, and not through torchrun. So no port is guessed, and the first
worker, which writes the checkpoints, is on the node that holds the lock and cannot outlive it.
"""

import logging
import os
import pickle
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple, NoReturn, TypeVar, cast

import torch.distributed

from mtadapt.cluster import slurm
from mtadapt.errors import UserError
from mtadapt.models.protocols import Worker
from mtadapt.training import workers
from mtadapt.training.workers import Assignment, Failed, Finished, Hello, Linked, Stopped

Result = TypeVar("Result")

# A node may need minutes to import torch from a shared disk.
SECONDS_TO_START, SECONDS_TO_LINK = 300, 120
SECONDS_TO_NAME_A_CAUSE, SECONDS_TO_END = 2, 15
_ADVICE_ON_NETWORKS = (
    "The nodes must reach each other by name, on any port. If they have several networks, export "
    "NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME in the site's `setup`."
)
_ERROR_LINE = re.compile(r"^(?:srun: )?(?:error|[\w.]+Error): (.+)", re.MULTILINE)


def run_workers(
    work: Callable[[Worker], Result], first: Worker, nodes: Sequence[str], output: Path
) -> Result:
    """Call `work` in each worker, and return the first one's result. One alone is this process.

    `nodes` starts with this one. `output` keeps what torchrun and the workers print, if they fail.
    """
    output.unlink(missing_ok=True)
    if first.count == 1:
        return workers.work_as(work, first)
    with ExitStack() as stack:
        result = _Launch(first, nodes, output, stack).run(pickle.dumps(work))
    output.unlink()
    return cast(Result, result)


class _Lost:
    """A worker's line has closed, or the launcher has ended."""


class _Event(NamedTuple):
    rank: int | None
    """None if no worker sent it."""
    message: object


class _Launch:
    def __init__(self, first: Worker, nodes: Sequence[str], output: Path, stack: ExitStack) -> None:
        self._first, self._nodes, self._output, self._stack = first, nodes, output, stack
        self._on_node, self._is_spread = first.count // len(nodes), len(nodes) > 1
        self._host = socket.gethostname() if self._is_spread else "127.0.0.1"
        self._key = secrets.token_hex()
        self._events: SimpleQueue[_Event] = SimpleQueue()
        self._lines: dict[int, Connection] = {}
        self._told_to_stop = self._is_linked = False

    def run(self, work: bytes) -> object:
        before = signal.signal(signal.SIGTERM, self._note_signal)
        self._stack.callback(signal.signal, signal.SIGTERM, before)
        with self._listen() as listener:
            port, descriptor = listener.getsockname()[1], listener.detach()
        store = torch.distributed.TCPStore(  # type: ignore[attr-defined]
            self._host, port, is_master=True, master_listen_fd=descriptor
        )
        self._start()
        self._await_start()
        for rank, line in self._lines.items():
            device = replace(self._first.device, index=rank % self._on_node)
            worker = replace(self._first, rank=rank, device=device)
            with suppress(OSError):
                line.send(Assignment(worker, self._on_node, store.port, work))
        self._await_link()
        return self._await_result()

    def _note_signal(self, *_: object) -> None:
        self._told_to_stop = True
        self._events.put(_Event(None, signal.SIGTERM))

    def _listen(self) -> socket.socket:
        return socket.create_server(("" if self._is_spread else self._host, 0))

    def _start(self) -> None:
        listener = self._listen()
        command = [
            *(sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={self._on_node}"),
            # Its own rendezvous is of one node. So a file will do, which each heartbeat lengthens.
            *("--rdzv-backend=c10d", "--local-addr=localhost"),
            "--rdzv-conf=store_type=file,keep_alive_interval=3600",
            # It passes SIGTERM on, and must then let the first worker save.
            f"--shutdown-timeout={workers.TIMEOUT.seconds}",
            f"--log-dir={os.devnull}",
            *("-m", "mtadapt.training", self._host, str(listener.getsockname()[1])),
        ]
        if self._is_spread:
            command = slurm.on_each_node(command, len(self._nodes))
        environment = os.environ | {
            workers.KEY_VARIABLE: self._key,
            "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1",
            # A project's own modules must not hide those of Python.
            "PYTHONSAFEPATH": "1",
        }
        with self._output.open("w") as output:
            launcher = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stderr=output
            )
        self._stack.callback(self._end, listener, launcher)
        Thread(target=self._accept, args=[listener], daemon=True).start()
        Thread(target=self._watch, args=[launcher], daemon=True).start()

    def _end(self, listener: socket.socket, launcher: subprocess.Popen[bytes]) -> None:
        """Closing alone would not end a call that another thread is in."""
        lines = [socket.socket(fileno=os.dup(line.fileno())) for line in [*self._lines.values()]]
        for opened in (listener, *lines):
            with opened, suppress(OSError):
                opened.shutdown(socket.SHUT_RDWR)
        for stronger in (signal.SIGHUP, signal.SIGKILL):
            with suppress(subprocess.TimeoutExpired):
                launcher.wait(SECONDS_TO_END)
            launcher.send_signal(stronger)

    def _watch(self, launcher: subprocess.Popen[bytes]) -> None:
        launcher.wait()
        self._events.put(_Event(None, _Lost()))

    def _accept(self, listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                line = workers.line_on(listener.accept()[0])
                Thread(target=self._hear, args=[line], daemon=True).start()

    def _hear(self, line: Connection) -> None:
        try:
            deliver_challenge(line, self._key.encode())
            answer_challenge(line, self._key.encode())
            hello: Hello = line.recv()
        except (AuthenticationError, EOFError, OSError):
            return
        node = self._nodes.index(hello.node) if self._is_spread else 0
        rank = node * self._on_node + hello.local_rank
        self._lines[rank] = line
        self._events.put(_Event(rank, hello))
        with suppress(EOFError, OSError):
            while True:
                if isinstance(message := line.recv(), logging.LogRecord):
                    logging.getLogger(message.name).handle(message)
                else:
                    self._events.put(_Event(rank, message))
        self._events.put(_Event(rank, _Lost()))

    def _for(self, seconds: float) -> Iterator[_Event]:
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while True:
                yield self._events.get(timeout=max(deadline - time.monotonic(), 0))

    def _await_start(self) -> None:
        absent = set(range(self._first.count))
        for event in self._for(SECONDS_TO_START):
            if not isinstance(event.message, Hello):
                self._fail(event)
            absent -= {event.rank}
            if not absent:
                return
        late = f"{self._name(min(absent))} did not start in {SECONDS_TO_START} seconds."
        raise UserError(late, self._more(is_of_the_network=True))

    def _await_link(self) -> None:
        for event in self._for(SECONDS_TO_LINK):
            if not isinstance(event.message, Linked):
                self._fail(event)
            self._is_linked = True
            return
        late = f"The training's workers did not reach each other in {SECONDS_TO_LINK} seconds."
        raise UserError(late, self._more(is_of_the_network=True))

    def _await_result(self) -> object:
        while True:
            # In short waits, as a signal that another thread receives would interrupt none.
            for event in self._for(1):
                if isinstance(event.message, Finished):
                    return event.message.result
                if event.message != signal.SIGTERM:
                    self._fail(event)
                with suppress(OSError):
                    self._lines[0].send(signal.SIGTERM)

    def _fail(self, first: _Event) -> NoReturn:
        """One worker's end brings on errors in the others, and those may arrive first."""
        is_plain = isinstance(first.message, Failed) and first.message.is_plain
        is_clear = is_plain or self._told_to_stop
        events = [first, *([] if is_clear else self._for(SECONDS_TO_NAME_A_CAUSE))]
        if self._told_to_stop and not is_plain:
            raise SystemExit(128 + signal.SIGTERM)
        lost = [rank for rank, message in events if isinstance(message, _Lost) and rank is not None]
        if is_plain or not (lost or isinstance(first.message, _Lost)):
            self._pass_on(first)
        if lost and len(self._lines) == self._first.count:
            cause = "it was killed, perhaps for its memory, or its node is out of reach."
            raise UserError(f"{self._name(lost[0])} was lost: {cause}", self._more())
        said = _ERROR_LINE.search(self._output.read_text("utf-8", "replace"))
        cause = said[1].rstrip(".") if said else "torchrun ended"
        more = self._more(is_of_the_network=workers.CANNOT_REACH in cause)
        raise UserError(f"The training's workers cannot run: {cause}.", more)

    def _pass_on(self, event: _Event) -> NoReturn:
        failure = event.message
        if isinstance(failure, Stopped):
            raise SystemExit(128 + signal.SIGTERM)
        assert isinstance(failure, Failed) and event.rank is not None
        cause = f"{self._name(event.rank)} failed: {' '.join(failure.cause.split())}"
        if failure.is_plain:
            raise UserError(cause)
        raise UserError(f"{cause.rstrip('.')}.", self._more(is_of_the_network=not self._is_linked))

    def _name(self, rank: int) -> str:
        place = f" on {self._nodes[rank // self._on_node]}" if self._is_spread else ""
        return f"Training worker {rank}{place}"

    def _more(self, is_of_the_network: bool = False) -> str:
        advice = f"{_ADVICE_ON_NETWORKS} " if is_of_the_network and self._is_spread else ""
        return f"{advice}The workers' output is in {self._output}."
