"""Running the step that a folder's spec names."""

import time
from importlib import import_module

from mtadapt import stages  # noqa: F401
from mtadapt.errors import UserError
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, RawFile
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import read_manifest, remove, write_manifest
from mtadapt.store.jobs import USAGE, Job


def run_step(job: Job) -> None:
    """Fill the job's folder and write its manifest last. One process at a time may do so."""
    with locks.working_in(job.folder):
        if not job.receipt.exists():
            _fill(job)
        write_manifest(job.manifest, read_manifest(job.receipt))


def _fill(job: Job) -> None:
    for leftover in list(job.folder.rglob(".*.partial")):
        # The spec is written from outside, without the lock.
        if not leftover.name.startswith(f".{SPEC}"):
            remove(leftover)
    # Imported on demand: most steps take less time than importing torch does.
    module, _, function = job.stage.step.rpartition(".")
    step = getattr(import_module(f"mtadapt.steps.{module}"), function)
    started = time.monotonic()
    content = step(job.spec, job)
    # Or one content's key would name the result of another content.
    for source in (source for sources in job.spec.inputs().values() for source in sources):
        if isinstance(source, RawFile) and sha256_of(source.path) != source.sha256:
            raise UserError(f"{source.path} has changed since this run started. Start it again.")
    usage = {"seconds": round(time.monotonic() - started, 1), "gpus": job.gpus_used}
    write_manifest(job.folder / USAGE, usage)
    write_manifest(job.receipt, content)
