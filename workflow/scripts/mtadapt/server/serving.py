"""Listening on an address."""

import socket
from collections.abc import Callable

import python_multipart  # noqa: F401 (Starlette would miss it only at the first form.)
import uvicorn

from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.errors import UserError
from mtadapt.installation import KEY_VARIABLE
from mtadapt.server.application import application
from mtadapt.server.gate import Gate
from mtadapt.server.origins import is_loopback
from mtadapt.server.reloading import Reloading, Watched
from mtadapt.server.service import Direction, Service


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
    open_translator: Callable[[], DocumentTranslator],
    watched: Watched,
    listener: socket.socket,
    key: str | None,
) -> None:
    """Serve until a signal comes. An edit to a `watched` file opens the translator again."""
    translator = Reloading(open_translator, watched)
    host, port = listener.getsockname()[:2]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    print(f"Translating {' to '.join(translator.langs)} at {address} (Ctrl-C stops)", flush=True)
    # An address in the access log could hold a text, or the key.
    config = uvicorn.Config(
        application(Service([Direction(translator)]), Gate(key)),
        access_log=False,
        log_level="warning",
        lifespan="off",
    )
    uvicorn.Server(config).run([listener])
