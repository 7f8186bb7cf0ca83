"""Bringing a pretrained model's files into the store, the same ones every time."""

import shutil
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.families.huggingface import hub
from mtadapt.families.huggingface.architectures import (
    Check,
    check_embeds_sentences,
    check_supported,
)
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, atomic_path
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import CARD, CONFIG, FILES, model_files
from mtadapt.store.pins import Pin, Pins


def fetch_model(spec: FetchModelSpec, job: Job) -> Json:
    check = check_embeds_sentences if spec.embeds_sentences else check_supported
    commit, paths = (
        None,
        dict(zip(spec.file_names or (), (f.path for f in spec.files), strict=True)),
    )
    if spec.name:
        commit, paths = _pinned(spec.name, spec, Pins(job.folder.parent.parent), check)
    check(paths[CONFIG].parent, spec.stated)
    for name, path in (paths | ({CARD: Path(spec.card)} if spec.card else {})).items():
        with atomic_path(job.folder / FILES / name) as scratch:
            shutil.copyfile(path, scratch)
    card = hub.read_card(job.folder / FILES)
    return {"name": spec.stated, "commit": commit, "licence": card.licence} | (
        {"languages": card.languages} if spec.embeds_sentences else {}
    )


def _pinned(
    name: str, spec: FetchModelSpec, pins: Pins, check: Check
) -> tuple[str | None, dict[str, Path]]:
    """The key is the name, so other files would pass for what stored models were made of."""
    first = pins.find(name, spec.revision)
    revision = first.commit if first else spec.revision
    snapshot = hub.find(name, revision, Path(spec.mirror) if spec.mirror else None, check)
    paths = {str(p.relative_to(snapshot.folder)): p for p in model_files(snapshot.folder, name)}
    pin = Pin(
        snapshot.commit, {file: sha256_of(path) for file, path in paths.items() if file != CARD}
    )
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
