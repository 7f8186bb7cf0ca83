"""Fetching one file."""

from pathlib import Path

from mtadapt.corpora.fetch import fetch
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def download(job: Job) -> Json:
    url, mirror = job.context["url"], job.context["mirror"]
    destination = job.folder / job.settings["file"]
    checksum = fetch(url, job.settings.get("sha256"), Path(mirror) if mirror else None, destination)
    return {"url": url, "file": destination.name, "sha256": checksum}
