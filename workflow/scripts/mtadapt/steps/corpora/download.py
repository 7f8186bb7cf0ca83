"""Fetching one file."""

from pathlib import Path

from mtadapt.corpora.reading.fetch import fetch
from mtadapt.errors import UserError
from mtadapt.stages.sources import DownloadSpec
from mtadapt.store.files import Json, read_manifest, write_manifest
from mtadapt.store.jobs import Job


def download(spec: DownloadSpec, job: Job) -> Json:
    url, mirror = spec.url, spec.mirror
    destination = job.folder / spec.file
    checksum = fetch(url, spec.sha256, Path(mirror) if mirror else None, destination, spec.rivals)
    if not spec.sha256:
        _hold_to_first_download(job, url, checksum, destination)
    return {"url": url, "file": destination.name, "sha256": checksum}


def _hold_to_first_download(job: Job, url: str, checksum: str, file: Path) -> None:
    """The key is the address, so other content would pass for what stored models were made of."""
    record = job.folder.parent.parent / "checksums" / f"{job.key}.json"
    if not record.exists():
        write_manifest(record, {"url": url, "sha256": checksum})
    elif (first := read_manifest(record)["sha256"]) != checksum:
        file.unlink()
        raise UserError(
            f"{url} has changed: its checksum was {first} at the first download, and is now "
            f"{checksum}. Set `sha256:` to the one that you want."
        )
