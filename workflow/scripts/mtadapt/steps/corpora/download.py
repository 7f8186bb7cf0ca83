"""Fetching one file."""

from pathlib import Path

from mtadapt.corpora.reading.fetch import fetch
from mtadapt.errors import UserError
from mtadapt.stages.sources import DownloadSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.pins import Pins


def download(spec: DownloadSpec, job: Job) -> Json:
    url, mirror = spec.url, spec.mirror
    destination = job.folder / spec.file
    checksum = fetch(url, spec.sha256, Path(mirror) if mirror else None, destination, spec.rivals)
    # Without a checksum the key is the address, so other content would pass for the first.
    first = checksum if spec.sha256 else Pins(job.store_root).first_checksum(job.key, url, checksum)
    if first != checksum:
        destination.unlink()
        raise UserError(
            f"{url} has changed: its checksum was {first} at the first download, and is now "
            f"{checksum}. Set `sha256:` to the one that you want."
        )
    return {"url": url, "file": destination.name, "sha256": checksum}
