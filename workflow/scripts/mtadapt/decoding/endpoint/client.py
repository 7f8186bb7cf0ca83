"""One request to a server, with its retries.

urllib3 reads no proxy or password from the environment, and is told to follow no redirect. So a
text goes to the config's address, or nowhere.
"""

import json
import logging
import os
import re
import threading
from contextlib import suppress
from http import HTTPStatus
from textwrap import shorten

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, InvalidHeader, SSLError

from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.decoding.endpoint.answers import TOO_LONG, Reply
from mtadapt.decoding.endpoint.pace import LONGEST_ASKED_PAUSE, Pace
from mtadapt.errors import UserError
from mtadapt.store.files import Json

log = logging.getLogger(__name__)

FIRST_PAUSE = 1.0
_LONGEST_PAUSE, _SECONDS_TO_CONNECT = 60, 10
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_IS_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|(?:prompt|input) is too long",
    re.IGNORECASE,
)


class _PassingError(Exception):
    """A failure that a later try may not meet."""

    def __init__(self, problem: str, pause: float | None = None) -> None:
        super().__init__(problem)
        self.pause = pause
        """In seconds, if the server has asked for one."""


class StoppedError(Exception):
    """A request was given up, as another one has failed."""


class Client:
    def __init__(self, endpoint: Endpoint, pace: Pace) -> None:
        self._endpoint, self._pace = endpoint, pace
        self._pool = urllib3.PoolManager(maxsize=endpoint.at_once)
        self._has_been_reached = False

    def ask(self, request: Json, stopping: threading.Event) -> Reply:
        """Return the server's reply, or raise a `UserError` once no further try can help."""
        endpoint, tries = self._endpoint, 0
        while True:
            self._pace.wait(stopping)
            if stopping.is_set():
                raise StoppedError
            try:
                return self._try(request)
            except _PassingError as error:
                tries += 1
                pause = error.pause or min(FIRST_PAUSE * 2 ** min(tries - 1, 16), _LONGEST_PAUSE)
                if pause > LONGEST_ASKED_PAUSE:
                    raise self._error(f"{error}, and asks to wait {pause:,.0f} s.") from None
                if tries >= endpoint.tries:
                    raise self._error(f"{error}, in the last of {tries} tries.") from None
                log.info(f"{endpoint.url} {error}. Trying again in {pause:.3g} s")
                self._pace.pause(pause)

    def _try(self, request: Json) -> Reply:
        endpoint = self._endpoint
        headers = {"Content-Type": "application/json"}
        if endpoint.key_variable:
            headers["Authorization"] = f"Bearer {self._key()}"
        try:
            response = self._pool.request(
                "POST",
                f"{endpoint.url}{'/chat' if 'messages' in request else ''}/completions",
                body=json.dumps(request).encode(),
                headers=headers,
                timeout=urllib3.Timeout(connect=_SECONDS_TO_CONNECT, read=endpoint.timeout),
                retries=False,
                redirect=False,
            )
        except (ConnectTimeoutError, SSLError) as error:
            problem = f"cannot be reached ({self._quoted(str(error.__cause__ or error))})"
            if not self._has_been_reached:
                raise self._error(f"{problem}. Start the server, or correct `url`.") from None
            raise _PassingError(problem) from None
        except urllib3.exceptions.TimeoutError:
            raise _PassingError(f"gave no answer within {endpoint.timeout:g} s") from None
        except HTTPError:
            raise _PassingError("broke off its answer") from None
        self._has_been_reached = True
        return _reply_in(response.data) if response.status == HTTPStatus.OK else self._of(response)

    def _of(self, failure: urllib3.BaseHTTPResponse) -> Reply:
        """Only a prompt that is too long is the sentence's own affair, and has a reply."""
        status, body = failure.status, failure.data.decode(errors="replace")
        said = f"answered {status} ({self._quoted(_message_in(body))})"
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            # Its message may quote a part of the key.
            variable = self._endpoint.key_variable
            advice = f"Check ${variable}." if variable else "Name a key in `key_variable`."
            raise self._error(f"refused {'the key' if variable else 'us'} ({status}). {advice}")
        if failure.get_redirect_location():
            raise self._error(
                f"redirects ({status}), and text goes only to the config's address. Correct `url`."
            )
        is_limited = status == HTTPStatus.TOO_MANY_REQUESTS
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or (
            _IS_TOO_LONG.search(body) and not is_limited
        ):
            return Reply("", TOO_LONG)
        is_passing = status in _PASSING or status >= HTTPStatus.INTERNAL_SERVER_ERROR
        if is_passing and "insufficient_quota" not in body:
            raise _PassingError(said, _pause_asked_for(failure))
        if status == HTTPStatus.NOT_FOUND:
            raise self._error(f"{said}. Check `model`, and `url`, which usually ends in /v1.")
        raise self._error(f"{said}.")

    def _key(self) -> str:
        """It is read for each request, so that a rerun from stored answers needs none."""
        variable = self._endpoint.key_variable or ""
        key = os.environ.get(variable, "").strip()
        if not re.fullmatch("[!-~]+", key):
            problem = "holds a character that no key has" if key else "is not set"
            raise self._error(f"needs the key in ${variable}, which {problem}.")
        return key

    def _quoted(self, text: str) -> str:
        """A server may repeat the key, which must reach no log."""
        if self._endpoint.key_variable:
            text = text.replace(self._key(), "…")
        printable = "".join(sign if sign.isprintable() else " " for sign in text)
        return shorten(printable, 200, placeholder="…") or "no reason given"

    def _error(self, problem: str) -> UserError:
        return UserError(f"The endpoint {self._endpoint.url} {problem}")


def _reply_in(body: bytes) -> Reply:
    try:
        answered = json.loads(body)
        choice, usage = answered["choices"][0], answered.get("usage") or {}
        message = choice.get("message")
        text = choice["text"] if message is None else message.get("content")
        text = text or (message or {}).get("refusal") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        tokens = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
        # JSON can spell half of a character.
        text = text.encode(errors="replace").decode()
        return Reply(text, str(choice.get("finish_reason") or "stop"), *tokens)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _PassingError("gave something that is no completion") from None


def _message_in(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(json.loads(body)["error"]["message"])
    return body


def _pause_asked_for(response: urllib3.BaseHTTPResponse) -> float | None:
    with suppress(InvalidHeader):
        return urllib3.Retry().get_retry_after(response)
    return None
