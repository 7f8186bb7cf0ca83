"""Admitting a request of any protocol: its key, its place, its size and its time."""

import asyncio
import logging
import secrets
import traceback
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from mtadapt.errors import UserError
from mtadapt.server import limits
from mtadapt.server.origins import require_local
from mtadapt.server.reloading import UnavailableError
from mtadapt.server.requests import Fields, fields_in_address, fields_of

log = logging.getLogger(__name__)

KeyOf = Callable[[Request, Fields], object]
"""Finds the key where a protocol carries it. It is asked before the body is read, and after."""
# A character may take twelve bytes once it is escaped, and a form has some bytes of its own.
_MOST_TEXT_BYTES, _FOR_A_FORM = 12 * limits.MOST_CHARACTERS, 20_000
_LEFT = "The client has left."


class _Visit:
    """A request that is being read or answered, which can be ended at any point."""

    def __init__(self, scope: asyncio.Timeout) -> None:
        self._scope = scope
        self.refusal: HTTPException | None = None
        self.received, self.has_a_place = 0, False

    def end(self, refusal: HTTPException) -> None:
        if not self.refusal:
            self.refusal = refusal
            self._scope.reschedule(0)


class Gate:
    def __init__(self, key: str | None) -> None:
        self.key, self._visits = key, set[_Visit]()

    @asynccontextmanager
    async def admitting(
        self,
        request: Request,
        key_of: KeyOf,
        *,
        teaches: bool = False,
        has_file: bool = False,
        lists: Sequence[str] = (),
    ) -> AsyncIterator[Fields]:
        """Yield the request's fields. The block is cancelled if the client leaves.

        A route that changes anything says that it `teaches`. `has_file` allows a body as large as
        a file. For `lists`, see `fields_of`. What the service raises leaves as an HTTPException.
        """
        if not self.key:
            require_local(request, teaches)
        if teaches and request.method in ("GET", "HEAD"):
            raise HTTPException(405, "A link cannot teach the server. Send a POST.")
        async with self._visiting() as visit, AsyncExitStack() as ending:
            given = key_of(request, fields_in_address(request, lists))
            if given or not self.key:
                self._give_a_place(visit, given)
            most_bytes = limits.MOST_FILE_BYTES if has_file else _MOST_TEXT_BYTES
            bounded = self._bounded(request, visit, most_bytes)
            ending.push_async_callback(bounded.close)
            try:
                async with asyncio.timeout(limits.SECONDS_TO_SEND):
                    fields = await fields_of(bounded, lists)
            except TimeoutError:
                raise HTTPException(408, "The request took too long to arrive.") from None
            if not visit.has_a_place:
                self._give_a_place(visit, key_of(request, fields))
            ending.callback(asyncio.create_task(_end_when_left(request, visit)).cancel)
            with _as_statuses():
                yield fields

    def close(self) -> None:
        """End every request that is under way."""
        for visit in self._visits:
            visit.end(HTTPException(503, "The server is stopping. Try again when it is back."))

    @asynccontextmanager
    async def _visiting(self) -> AsyncIterator[_Visit]:
        try:
            async with asyncio.timeout(None) as scope:
                visit = _Visit(scope)
                self._visits.add(visit)
                yield visit
        except TimeoutError as error:
            raise visit.refusal or error from None
        finally:
            self._visits.remove(visit)

    def _give_a_place(self, visit: _Visit, given: object) -> None:
        # A key that was copied and pasted often brings a space along.
        typed = str(given or "").strip().encode()
        if self.key and not secrets.compare_digest(typed, self.key.strip().encode()):
            raise HTTPException(403, "Invalid API key")
        if sum(other.has_a_place for other in self._visits) >= limits.MOST_REQUESTS:
            message = f"The server is busy with {limits.MOST_REQUESTS} requests. Try again."
            raise HTTPException(429, message, {"Retry-After": "5"})
        visit.has_a_place = True

    def _bounded(self, request: Request, visit: _Visit, most_bytes: int) -> Request:
        refusal = HTTPException(413, f"The request has over {most_bytes:,} bytes. Split it.")
        if int(request.headers.get("content-length", 0)) > most_bytes + _FOR_A_FORM:
            raise refusal

        async def receive() -> Message:
            message = await request.receive()
            if message["type"] == "http.disconnect":
                raise HTTPException(400, _LEFT)
            visit.received += len(message.get("body", b""))
            if visit.received > most_bytes + _FOR_A_FORM:
                raise refusal
            if not visit.has_a_place:
                self._make_room()
            return message

        return Request(request.scope, receive)

    def _make_room(self) -> None:
        """A key may come last in a body. To refuse newcomers would shut out those who have it."""
        unknown = [visit for visit in self._visits if not visit.has_a_place and not visit.refusal]
        if sum(visit.received for visit in unknown) > limits.MOST_BYTES_BEFORE_A_KEY:
            message = "Too many uploads have shown no key yet. Give it in the address, or wait."
            max(unknown, key=lambda visit: visit.received).end(HTTPException(429, message))


async def _end_when_left(request: Request, visit: _Visit) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    visit.end(HTTPException(400, _LEFT))


@contextmanager
def _as_statuses() -> Iterator[None]:
    try:
        yield
    except HTTPException:
        raise
    except UnavailableError as error:
        raise HTTPException(503, str(error)) from None
    except UserError as error:
        raise HTTPException(400, str(error)) from None
    except OSError as error:
        log.error(f"error: {error}")
        raise HTTPException(503, "The server cannot use its disk. Its log says why.") from None
    except Exception as error:
        # Its message may quote the text.
        log.error(f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}")
        raise HTTPException(500, "The request failed. See the server's log.") from None
