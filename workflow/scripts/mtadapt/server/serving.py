"""Listening on an address, until a signal comes."""

import asyncio
import logging
import resource
import signal
import socket
from collections.abc import Sequence
from typing import Any

import python_multipart  # noqa: F401 (Starlette would miss it only at the first form.)
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from mtadapt.errors import UserError
from mtadapt.installation import KEY_VARIABLE
from mtadapt.server import limits
from mtadapt.server.application import application
from mtadapt.server.gate import Gate
from mtadapt.server.origins import is_loopback
from mtadapt.server.reloading import Reloading
from mtadapt.server.service import Direction, Service

log = logging.getLogger(__name__)


def listening(host: str, port: int, key: str | None) -> socket.socket:
    if not key and not is_loopback(host):
        raise UserError(
            f"Other machines can reach '{host}', so it needs an API key. "
            f"Set {KEY_VARIABLE}, or give --api-key."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on {host}, port {port}: {error}") from error


def run(
    systems: Sequence[Reloading], threads: int, listener: socket.socket, key: str | None
) -> None:
    """Serve until SIGTERM or Ctrl-C, which then ends the whole process."""
    # Each connection is an open file, also one that never shows the key.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # uvicorn raises the signal again at its end. Python's own handler would wait for the threads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server = Server(systems, threads, key)
    host, port = listener.getsockname()[:2]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    directions = ", ".join(map(str, server.service.directions))
    for system in systems:
        progress = system.latest().progress()
        if progress.corrections or progress.terms:
            log.warning(progress.summary(system.name))
    print(f"Translating {directions} at {address} (Ctrl-C stops)", flush=True)
    server.run([listener])


class Server(uvicorn.Server):
    def __init__(self, systems: Sequence[Reloading], threads: int, key: str | None) -> None:
        self._systems, self._gate = systems, Gate(key)
        self.service = Service([Direction(system, threads) for system in systems])
        config = uvicorn.Config(
            application(self.service, self._gate),
            http=_Connection,
            # An address in the access log could hold a text, or the key.
            access_log=False,
            log_level="warning",
            lifespan="off",
            timeout_graceful_shutdown=limits.SECONDS_TO_FINISH + 1,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        for system in self._systems:
            system.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for system in self._systems:
            system.close()
        asyncio.get_running_loop().call_later(limits.SECONDS_TO_FINISH, self._gate.close)
        await super().shutdown(sockets)


class _Connection(H11Protocol):
    """uvicorn would wait for ever for a request's headers, or for the rest of a refused body."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._expect_a_request()

    def on_response_complete(self) -> None:
        self._patience.cancel()
        self._expect_a_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._patience.cancel()
        super().connection_lost(exc)

    def _expect_a_request(self) -> None:
        self._patience = self.loop.call_later(limits.SECONDS_TO_SEND, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
