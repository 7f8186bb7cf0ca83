"""Taking over the files of an equivalent job, in place of running it again."""

import logging
from collections.abc import Collection
from typing import Any

from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, Artefact
from mtadapt.store.equivalence import Equivalence
from mtadapt.store.files import atomic_path, link_or_copy
from mtadapt.store.integrity import CHECKPOINTS, Receipt, damaged_files
from mtadapt.store.jobs import REUSED

log = logging.getLogger(__name__)


def take_over(job: Artefact[Any]) -> Receipt | None:
    """Fill the job's folder from a whole equivalent, and return that folder's receipt.

    Failing that, a training that has not begun gets the checkpoints of one that was interrupted.
    """
    interrupted = []
    for stored in Equivalence().equivalents(job):
        receipt = Receipt.read(stored)
        if receipt and not damaged_files(stored):
            log.info(f"{stored.folder.name} {REUSED}")
            share_files(stored, job)
            return receipt
        if not receipt and _has_checkpoints(stored) and not locks.is_busy(stored.folder):
            interrupted.append(stored)
    if interrupted and not _has_checkpoints(job):
        log.info(f"resuming from {interrupted[0].folder.name}, of the same settings and text")
        share_files(interrupted[0], job)
    return None


def _has_checkpoints(artefact: Artefact[Any]) -> bool:
    return any((artefact.folder / CHECKPOINTS).glob("*.pt"))


def share_files(stored: Artefact[Any], job: Artefact[Any], but: Collection[str] = ()) -> None:
    """Give a job the files of a stored folder, without those under the names in `but`."""
    for path in sorted(stored.folder.rglob("[!.]*")):
        name = path.relative_to(stored.folder)
        if path.is_file() and name.parts[0] not in (SPEC, stored.manifest.name, *but):
            with atomic_path(job.folder / name) as scratch:
                link_or_copy(path, scratch)
