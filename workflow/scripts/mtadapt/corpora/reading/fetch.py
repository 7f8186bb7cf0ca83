"""Downloads, checked against their checksum, and the mirror that is searched first."""

import logging
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from mtadapt.corpora.reading.mirror import copies_of
from mtadapt.errors import UserError
from mtadapt.progress import Progress
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import atomic_path

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60
SECONDS_BEFORE_RETRIES = (1, 5, 25)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_FAILURES = (requests.RequestException, urllib3.exceptions.HTTPError)


def fetch(
    url: str, sha256: str | None, mirror: Path | None, destination: Path, rivals: Sequence[str] = ()
) -> str:
    """Copy or download a file, and return its checksum. `rivals` are its namesakes' addresses."""
    namesakes = copies_of(url, destination.name, mirror, rivals) if mirror else []
    copies = {sha256_of(path): path for path in namesakes}
    if sha256 is None and len(copies) > 1:
        raise UserError(
            f"The mirror has several different files named {destination.name}: "
            f"{', '.join(map(str, copies.values()))}. Set `sha256:` to choose one."
        )
    wanted = sha256 or next(iter(copies), None)
    with atomic_path(destination) as scratch:
        if wanted in copies:
            log.info(f"copying {copies[wanted]}")
            shutil.copyfile(copies[wanted], scratch)
            return wanted
        try:
            _Download(url, scratch, is_checked=sha256 is not None).with_retries()
        except _FAILURES as error:
            failure = f"{url} could not be downloaded ({_cause(error)})."
            if copies:
                found, path = next(iter(copies.items()))
                raise UserError(
                    f"{path} has the checksum {found}, but `sha256:` says {sha256}, and {failure} "
                    "Replace the mirror's copy, or correct `sha256:`."
                ) from error
            name = unquote(urlsplit(url).path[1:]) if rivals else destination.name
            raise UserError(
                f"{failure} Without a network, put {name} in a folder and set `mirror:` to it."
            ) from error
        found = sha256_of(scratch)
        if sha256 not in (None, found):
            raise UserError(
                f"{url} has the checksum {found}, but `sha256:` says {sha256}. "
                "Check the address, and correct `sha256:` if the file was meant to change."
            )
        return found


class _Download:
    def __init__(self, url: str, destination: Path, is_checked: bool) -> None:
        self._url, self._destination, self._is_checked = url, destination, is_checked
        self.size = 0
        self.version: str | None = None
        """With it, the server sends only the rest of a file that has not changed."""

    def with_retries(self) -> None:
        log.info(f"downloading {self._url}")
        furthest, pauses = 0, list(SECONDS_BEFORE_RETRIES)
        while True:
            try:
                return self._attempt()
            except _FAILURES as error:
                # A large file may break often, and still get there.
                if self.version and self.size > furthest:
                    furthest, pauses = self.size, list(SECONDS_BEFORE_RETRIES)
                if not pauses or _status(error) not in (None, *_PASSING_STATUSES):
                    raise
                log.warning(f"{_cause(error)} after {self.size:,} bytes; trying again")
                time.sleep(pauses.pop(0))

    def _attempt(self) -> None:
        headers = {"Accept-Encoding": "identity"}
        if self.version and self.size:
            headers |= {"Range": f"bytes={self.size}-", "If-Range": self.version}
        with requests.get(
            self._url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
        ) as reply:
            reply.raise_for_status()
            length = reply.headers.get("Content-Length")
            if not (self._is_checked or length or reply.raw.chunked):
                raise UserError(
                    f"{self._url} comes without a length, so a cut download would look whole. "
                    "Set `sha256:`, or fetch the file yourself into the `mirror`."
                )
            is_rest = reply.status_code == requests.codes.partial_content
            self.size = self.size if is_rest else 0
            self.version = reply.headers.get("ETag") or reply.headers.get("Last-Modified")
            progress = Progress("bytes", int(length or 0))
            with self._destination.open("ab" if is_rest else "wb") as file:
                # A .gz file must arrive as published, whatever the server says of its encoding.
                for chunk in reply.raw.stream(1 << 16, decode_content=False):
                    self.size += file.write(chunk)
                    progress.advance(len(chunk))


def _status(error: Exception) -> int | None:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    return None


def _cause(error: Exception) -> str:
    return f"HTTP {status}" if (status := _status(error)) else type(error).__name__
