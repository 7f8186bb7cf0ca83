"""Bringing a pretrained model's files into the store, the same ones every time."""

import json
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from mtadapt.config.families import declaration_of, family_of_files
from mtadapt.errors import UserError
from mtadapt.models import hub
from mtadapt.stages.results import FetchCometSpec
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.comet_files import ENCODERS, HPARAMS, encoders_to_fetch
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, atomic_path
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import CARD, CONFIG, FILES, MODULES
from mtadapt.store.pins import Pin, Pins

Find = Callable[[str, str | None, Path | None], hub.Snapshot]
"""From a name, a revision and the mirror."""


def fetch_model(spec: FetchModelSpec, job: Job) -> Json:
    check = _check_embeds_sentences if spec.embeds_sentences else _check_translates
    commit = None
    paths = dict(zip(spec.file_names or (), (file.path for file in spec.files), strict=True))
    if spec.name:
        find = partial(hub.find, check=check)
        commit, paths = _pinned(spec.name, spec.revision, spec.mirror, find, job)
    check(paths[CONFIG].parent, spec.stated)
    _copy(paths | ({CARD: Path(spec.card)} if spec.card else {}), job.folder / FILES)
    card = hub.read_card(job.folder / FILES)
    return {"name": spec.stated, "commit": commit, "licence": card.licence} | (
        {"languages": card.languages} if spec.embeds_sentences else {}
    )


def fetch_comet(spec: FetchCometSpec, job: Job) -> Json:
    commit, hparams = None, job.folder / FILES / HPARAMS
    if spec.name:
        commit, paths = _pinned(spec.name, spec.revision, spec.mirror, hub.find_comet, job)
        _copy(paths, job.folder / FILES)
    elif spec.hparams:
        hparams = spec.hparams.path
    encoders: dict[str, str | None] = {}
    for name in encoders_to_fetch(hparams, bool(spec.encoder_files)):
        encoders[name], paths = _pinned(name, None, spec.mirror, hub.find_comets_encoder, job)
        _copy(paths, job.folder / ENCODERS / name)
    licence = hub.read_card(hparams.parent).licence
    return {"name": spec.stated, "commit": commit, "licence": licence, ENCODERS: encoders}


def _check_translates(folder: Path, name: str) -> None:
    if check := declaration_of(family_of_files(folder)).check_files:
        check(folder, name)


def _check_embeds_sentences(folder: Path, name: str) -> None:
    try:
        kinds = [str(module["type"]) for module in json.loads((folder / MODULES).read_bytes())]
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise UserError(
            f"{name} has no {MODULES} that lists its modules, so it is no sentence-embedding "
            "model. Name one such as sentence-transformers/LaBSE."
        ) from error
    if custom := [kind for kind in kinds if not kind.startswith("sentence_transformers.")]:
        raise UserError(f"{name} needs code of its own, {custom[0]}, which is never run.")


def _copy(paths: Mapping[str, Path], folder: Path) -> None:
    for name, path in paths.items():
        with atomic_path(folder / name) as scratch:
            shutil.copyfile(path, scratch)


def _pinned(
    name: str, revision: str | None, mirror: str | None, find: Find, job: Job
) -> tuple[str | None, dict[str, Path]]:
    """The key is the name, so other files would pass for what stored results were made of."""
    pins = Pins(job.folder.parent.parent)
    first = pins.find(name, revision)
    snapshot = find(name, first.commit if first else revision, Path(mirror) if mirror else None)
    paths = {str(path.relative_to(snapshot.folder)): path for path in snapshot.files}
    pin = Pin(
        snapshot.commit, {file: sha256_of(path) for file, path in paths.items() if file != CARD}
    )
    if not first:
        pins.record(name, revision, pin)
    elif changed := [
        file for file, digest in pin.sha256.items() if first.sha256.get(file, digest) != digest
    ]:
        raise UserError(
            f"{snapshot.folder / changed[0]} differs from the file of {name} that this project "
            "first used. Restore it, or name its folder in the config to use it as it is now."
        )
    return pin.commit, paths
