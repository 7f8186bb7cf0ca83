"""Admitting a request, and reading its fields within the limits."""

import asyncio
import json
import re
import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from mtadapt.server import limits

Fields = Mapping[str, Any]
# A character may take twelve bytes once it is escaped, and a form has some bytes of its own.
_MOST_TEXT_BYTES, _FOR_A_FORM = 12 * limits.MOST_CHARACTERS, 20_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Gate:
    def __init__(self, key: str | None) -> None:
        self.key, self._admitted = key, 0

    @asynccontextmanager
    async def admitting(self, request: Request, has_file: bool = False) -> AsyncIterator[Fields]:
        if not self.key:
            _require_local(request)
        if self._admitted >= limits.MOST_REQUESTS:
            message = f"The server is busy with {limits.MOST_REQUESTS} requests. Try again."
            raise HTTPException(429, message, {"Retry-After": "5"})
        self._admitted += 1
        most = limits.MOST_FILE_BYTES if has_file else _MOST_TEXT_BYTES
        bounded = _bounded(request, most + _FOR_A_FORM)
        try:
            fields = await _fields(bounded)
            given = str(fields.get("api_key") or "").encode()
            if self.key and not secrets.compare_digest(given, self.key.encode()):
                raise HTTPException(403, "Invalid API key")
            yield fields
        finally:
            self._admitted -= 1
            await bounded.close()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _require_local(request: Request) -> None:
    """Without a key, a page of another site must not reach the server through a user's browser."""
    names = [f"//{request.headers.get('host', 'localhost')}", request.headers.get("origin")]
    try:
        is_local = all(is_loopback(urlsplit(name).hostname or "") for name in names if name)
    except ValueError:
        is_local = False
    if not is_local:
        raise HTTPException(403, "Without an API key, the server answers only for localhost.")


def _bounded(request: Request, most_bytes: int) -> Request:
    refusal = HTTPException(413, f"The request has over {most_bytes - _FOR_A_FORM:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise refusal
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise refusal
        return message

    return Request(request.scope, receive)


async def _fields(request: Request) -> Fields:
    in_address = request.query_params.multi_items()
    try:
        async with asyncio.timeout(limits.SECONDS_TO_SEND):
            if "json" not in request.headers.get("content-type", ""):
                form = await request.form(max_files=1, max_fields=20)
                return _each_once([*in_address, *form.multi_items()])
            fields = json.loads(await request.body(), object_pairs_hook=_each_once)
    except TimeoutError:
        raise HTTPException(408, "The request took too long to arrive.") from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "Invalid request: the body is no JSON object.")
    return _each_once([*in_address, *fields.items()])


def _each_once(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated field, one value would be dropped without a word."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        _require_unicode(name, *(value if isinstance(value, list) else [value]))
        if name in fields and (name == "q" or fields[name] != value):
            advice = " For several texts, send JSON with a list in q." if name == "q" else ""
            raise HTTPException(400, f"Invalid request: {name[:20]} is given twice.{advice}")
        fields[name] = value
    return fields


def _require_unicode(*values: object) -> None:
    """JSON can spell half of a surrogate pair, which is no character."""
    if any(isinstance(value, str) and _SURROGATE.search(value) for value in values):
        raise HTTPException(400, "Invalid request: it holds a lone surrogate. Send valid Unicode.")
