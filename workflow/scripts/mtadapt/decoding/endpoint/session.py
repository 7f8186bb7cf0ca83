"""Many requests to one server: several at once, each only once, and with a count of tokens."""

import logging
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.decoding.endpoint.answers import TOO_LONG, Reply, StoredAnswers, digest_of
from mtadapt.decoding.endpoint.client import Client, StoppedError
from mtadapt.decoding.endpoint.pace import Pace
from mtadapt.errors import UserError
from mtadapt.store.files import Json

log = logging.getLogger(__name__)


@dataclass
class Usage:
    """The tokens are those of the new `requests`, as the server counts them."""

    requests: int = 0
    stored_answers: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0

    def __str__(self) -> str:
        return (
            f"{self.requests:,} request(s) with {self.prompt_tokens:,} tokens in and "
            f"{self.answer_tokens:,} out, and {self.stored_answers:,} stored answer(s)"
        )


class Session:
    def __init__(self, endpoint: Endpoint, answers: Path | None) -> None:
        """Without a folder of `answers`, none is kept."""
        self._endpoint, self.usage, self._lock = endpoint, Usage(), threading.Lock()
        folder = answers and answers / _folder_name(endpoint)
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        self._stored = folder and StoredAnswers(folder)
        pace = Pace(endpoint.requests_per_minute, folder and folder / "pace")
        self._client = Client(endpoint, pace)

    def replies(self, requests: Sequence[Json]) -> list[Reply]:
        """Answer all of them or raise an error, after which the answers so far stay stored."""
        digests, replies = list(map(digest_of, requests)), dict[str, Reply]()
        if self._stored:
            self._stored.refresh()
            replies = {digest: reply for digest in digests if (reply := self._stored.get(digest))}
        with self._lock:
            self.usage.stored_answers += len(replies)
        due = {d: request for d, request in zip(digests, requests, strict=True) if d not in replies}
        try:
            replies |= self._asked(due)
        except UserError as error:
            if not self._stored or not self.usage.requests:
                raise
            raise UserError(f"{error} Its answers so far are stored, so run again.") from None
        finally:
            log.info(f"{self._endpoint.url}: so far {self.usage}")
        return [replies[digest] for digest in digests]

    def _asked(self, requests: dict[str, Json]) -> dict[str, Reply]:
        stopping = threading.Event()

        def ask(digest: str) -> Reply:
            try:
                reply = self._client.ask(requests[digest], stopping)
                self._keep(digest, reply)
            except BaseException:
                stopping.set()
                raise
            return reply

        with ThreadPoolExecutor(self._endpoint.at_once) as pool:
            try:
                futures = {pool.submit(ask, digest): digest for digest in requests}
                return {
                    futures[future]: future.result()
                    for future in as_completed(futures)
                    if not isinstance(future.exception(), StoppedError)
                }
            finally:
                stopping.set()

    def _keep(self, digest: str, reply: Reply) -> None:
        # It costs nothing, and the server may be given more room.
        if self._stored and reply.ending != TOO_LONG:
            self._stored.add(digest, reply)
        with self._lock:
            self.usage.requests += 1
            self.usage.prompt_tokens += reply.prompt_tokens
            self.usage.answer_tokens += reply.answer_tokens


def _folder_name(endpoint: Endpoint) -> str:
    """Two servers may give one name to different models."""
    digest = digest_of({"url": endpoint.url, "model": endpoint.model})
    return f"{re.sub(r'[^A-Za-z0-9_]', '_', endpoint.model)[-60:]}-{digest[:12]}"
