"""Downloads, checked against their checksum, and the mirror that is searched first."""

import glob
import logging
import shutil
from pathlib import Path

import requests

from mtadapt.errors import UserError
from mtadapt.progress import Progress
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import atomic_path

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60


def fetch(url: str, sha256: str | None, mirror: Path | None, destination: Path) -> str:
    """Copy or download a file, and return its checksum."""
    namesakes = sorted(mirror.rglob(glob.escape(destination.name))) if mirror else []
    copies = {sha256_of(path): path for path in namesakes if path.is_file()}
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
            _download(url, scratch)
        except requests.RequestException as error:
            raise UserError(_failure(url, error, destination.name, copies, sha256)) from error
        found = sha256_of(scratch)
        if sha256 not in (None, found):
            raise UserError(
                f"{url} has the checksum {found}, but `sha256:` says {sha256}. "
                "Check the address, and correct `sha256:` if the file was meant to change."
            )
        return found


def _download(url: str, destination: Path) -> None:
    log.info(f"downloading {url}")
    # A .gz file must arrive as it is published, whatever the server says of its encoding.
    headers = {"Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        progress = Progress("bytes", int(response.headers.get("Content-Length", 0)))
        with destination.open("wb") as file:
            for chunk in response.iter_content(1 << 20):
                file.write(chunk)
                progress.advance(len(chunk))


def _failure(
    url: str,
    error: requests.RequestException,
    name: str,
    copies: dict[str, Path],
    sha256: str | None,
) -> str:
    status = error.response.status_code if error.response is not None else None
    cause = f"HTTP {status}" if status else type(error).__name__
    failure = f"{url} could not be downloaded ({cause})."
    if not copies:
        return f"{failure} Without a network, put {name} in a folder and set `mirror:` to it."
    found, path = next(iter(copies.items()))
    return (
        f"{path} has the checksum {found}, but `sha256:` says {sha256}, and {failure} "
        "Replace the mirror's copy, or correct `sha256:`."
    )
