"""Fetching one file."""

from pathlib import Path

from mtadapt.corpora.fetch import fetch
from mtadapt.errors import UserError
from mtadapt.store.artefacts import key_of
from mtadapt.store.files import Json, read_manifest, write_manifest
from mtadapt.store.jobs import Job


def download(job: Job) -> Json:
    url, mirror = job.context["url"], job.context["mirror"]
    destination = job.folder / job.settings["file"]
    checksum = fetch(url, job.settings.get("sha256"), Path(mirror) if mirror else None, destination)
    if "sha256" not in job.settings:
        _hold_to_first_download(job, checksum, destination)
    return {"url": url, "file": destination.name, "sha256": checksum}


def _hold_to_first_download(job: Job, checksum: str, file: Path) -> None:
    """The key is the address, so other content would pass for what stored models were made of."""
    url = job.context["url"]
    record = job.folder.parent.parent / "checksums" / f"{key_of(job.folder.name)}.json"
    if not record.exists():
        write_manifest(record, {"url": url, "sha256": checksum})
    elif (first := read_manifest(record)["sha256"]) != checksum:
        file.unlink()
        raise UserError(
            f"{url} has changed: its checksum was {first} at the first download, and is now "
            f"{checksum}. Set `sha256:` to the one that you want."
        )
