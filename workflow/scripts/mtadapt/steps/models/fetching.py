"""Bringing a pretrained model's files into the store, the same ones every time."""

import shutil
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.families.huggingface import hub
from mtadapt.families.huggingface.architectures import check_supported
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, atomic_path
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import CARD, FILES, model_files
from mtadapt.store.pins import Pin, Pins


def fetch_model(spec: FetchModelSpec, job: Job) -> Json:
    commit, paths = None, [file.path for file in spec.files]
    if spec.name:
        commit, paths = _pinned(spec.name, spec, Pins(job.folder.parent.parent))
    check_supported(paths[0].parent, spec.stated)
    for path in [*paths, *([Path(spec.card)] if spec.card else [])]:
        with atomic_path(job.folder / FILES / path.name) as scratch:
            shutil.copyfile(path, scratch)
    licence = hub.read_card(job.folder / FILES).licence
    return {"name": spec.stated, "commit": commit, "licence": licence}


def _pinned(name: str, spec: FetchModelSpec, pins: Pins) -> tuple[str | None, list[Path]]:
    """The key is the name, so other files would pass for what stored models were made of."""
    first = pins.find(name, spec.revision)
    revision = first.commit if first else spec.revision
    snapshot = hub.find(name, revision, Path(spec.mirror) if spec.mirror else None)
    paths = model_files(snapshot.folder, name)
    pin = Pin(snapshot.commit, {path.name: sha256_of(path) for path in paths if path.name != CARD})
    if not first:
        pins.record(name, spec.revision, pin)
    elif changed := [
        file for file, digest in pin.sha256.items() if first.sha256.get(file, digest) != digest
    ]:
        raise UserError(
            f"{snapshot.folder / changed[0]} differs from the file of {name} that this project "
            "first used. Restore it, or name its folder with `pretrained:` to use it as it is now."
        )
    return pin.commit, paths
