"""Running the step that a folder's spec names."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from mtadapt import stages  # noqa: F401
from mtadapt.errors import UserError
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import readable_manifest, remove, write_manifest
from mtadapt.store.integrity import Receipt, damaged_files
from mtadapt.store.jobs import UNUSABLE, USAGE, Job
from mtadapt.store.reuse import take_over
from mtadapt.store.traces import tracing

log = logging.getLogger(__name__)


def run_step(job: Job) -> None:
    """Fill the job's folder and write its manifest last. One process at a time may do so."""
    with locks.working_in(job.folder):
        job.manifest.unlink(missing_ok=True)
        receipt = Receipt.read(job)
        if receipt is None:
            receipt = _fill(job)
        elif (damaged := damaged_files(job)) or (job.stage.mend and receipt.checksums is None):
            receipt = _remake(job, receipt, damaged)
        else:
            _repeat_warnings(job)
        write_manifest(job.manifest, receipt.result)


def preload(folder: Path) -> None:
    """Import a job's step and build its specs' schemas, for this job's fork and all later ones."""
    job = Job(folder)
    _function(job.stage.step)
    if job.stage.preload:
        _function(job.stage.preload)(job.spec)
    for source in job.upstream():
        list(source.upstream())


def _fill(job: Job) -> Receipt:
    for source in () if job.spec.only_describes else job.upstream():
        if (receipt := Receipt.read(source)) and UNUSABLE in receipt.result:
            raise UserError(receipt.result[UNUSABLE])
    _remove_leftovers(job)
    if job.spec.is_reusable and (reused := take_over(job)):
        _repeat_warnings(job)
        # The first release's bundles lack files that are made from the checkpoint.
        if job.stage.mend and reused.checksums is None:
            _function(job.stage.mend)(job.spec, job, reused.result)
        return Receipt.write(job, reused.result)
    started = time.monotonic()
    with _recording_warnings() as warnings, tracing(job):
        content = _function(job.stage.step)(job.spec, job)
    # Or one content's key would name the result of another content.
    for file in job.raw_files():
        if sha256_of(file.path) != file.sha256:
            raise UserError(f"{file.path} has changed since this run started. Start it again.")
    _record_usage(job, time.monotonic() - started, [record.getMessage() for record in warnings])
    return Receipt.write(job, content)


def _remake(job: Job, earlier: Receipt, damaged: list[Path]) -> Receipt:
    for path in damaged:
        log.warning(f"making {path} again")
        remove(path)
    _remove_leftovers(job)
    if job.stage.mend and (result := _function(job.stage.mend)(job.spec, job, earlier.result)):
        if not readable_manifest(job.folder / USAGE):
            _record_usage(job, 0, [])
        return Receipt.write(job, result)
    job.receipt.unlink()
    receipt = _fill(job)
    # A checkpoint holds times too. On a CPU its weights come out the same.
    is_reproduced = job.stage.mend and not job.gpus_used
    for name, before in ({} if is_reproduced else earlier.checksums or {}).items():
        after = (receipt.checksums or {}).get(name)
        if (
            job.folder / name in damaged
            and name != USAGE
            and after
            and after.sha256 != before.sha256
        ):
            log.warning(
                f"{job.folder / name} may differ from the file that was lost. The results that "
                "were made from the lost file are kept."
            )
    return receipt


def _remove_leftovers(job: Job) -> None:
    for leftover in list(job.folder.rglob(".*.partial")):
        # The spec is written from outside, without the lock.
        if not leftover.name.startswith(f".{SPEC}"):
            remove(leftover)


def _record_usage(job: Job, seconds: float, warnings: list[str]) -> None:
    usage = {"seconds": round(seconds, 1), "gpus": job.gpus_used, "warnings": warnings}
    write_manifest(job.folder / USAGE, usage)


@contextmanager
def _recording_warnings() -> Iterator[list[logging.LogRecord]]:
    recorder, logger = BufferingHandler(capacity=sys.maxsize), logging.getLogger("mtadapt")
    recorder.setLevel(logging.WARNING)
    logger.addHandler(recorder)
    try:
        yield recorder.buffer
    finally:
        logger.removeHandler(recorder)


def _repeat_warnings(job: Job) -> None:
    """Snakemake empties the log of each job that it starts, even if there is nothing to do."""
    for message in (readable_manifest(job.folder / USAGE) or {}).get("warnings", []):
        log.warning(message)


def _function(name: str) -> Callable[..., Any]:
    """Imported on demand: most steps take less time than importing torch does."""
    module, _, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(f"mtadapt.steps.{module}"), function)
    return found
