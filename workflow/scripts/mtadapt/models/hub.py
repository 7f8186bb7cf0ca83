"""Finding a model's files by its name: in the mirror, in Hugging Face's cache, or on its Hub."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import httpx2
import huggingface_hub
import yaml
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import disable_progress_bars

from mtadapt.corpora.reading.mirror import search_mirror
from mtadapt.errors import UserError
from mtadapt.store.comet_files import CHECKPOINT, HPARAMS, OF_THE_ENCODER, OF_THE_MODEL
from mtadapt.store.model_files import (
    CARD,
    CONFIG,
    MODULES,
    WEIGHTS,
    beside_weights,
    folders_of_weights,
    matching,
    model_files,
    weight_files,
)
from mtadapt.store.pins import is_commit

log = logging.getLogger(__name__)

_CACHE, _HUB = "Hugging Face's cache", "the Hugging Face Hub"
Check = Callable[[Path, str], None]
"""May refuse a model, given its folder and its name."""


class Snapshot(NamedTuple):
    folder: Path
    commit: str | None
    files: Sequence[Path] = ()
    """Those that are read."""


class Card(NamedTuple):
    licence: str | None
    languages: list[str]


def find(name: str, revision: str | None, mirror: Path | None, check: Check) -> Snapshot:
    """`check` may refuse the model before its weights are downloaded."""
    if copy := _in_mirror(mirror, name, revision, CONFIG):
        check(copy.folder, name)
        log.info(f"copying {copy.folder}")
        return copy._replace(files=model_files(copy.folder, name))
    log.info(f"downloading {name}")
    folder = _download(name, revision, (CONFIG, MODULES))
    check(folder, name)
    for module in folders_of_weights(_download(name, folder.name, beside_weights(folder))):
        for weights in WEIGHTS:
            patterns = tuple(str((module / file).relative_to(folder)) for file in weights)
            _download(name, folder.name, patterns)
            if weight_files(module):
                break
    return Snapshot(folder, folder.name, model_files(folder, name))


def find_comet(name: str, revision: str | None, mirror: Path | None) -> Snapshot:
    snapshot = _find_files(name, revision, mirror, OF_THE_MODEL)
    for file in (HPARAMS, CHECKPOINT):
        _require_of_comet(snapshot.folder, file, name)
    return snapshot


def find_comets_encoder(name: str, revision: str | None, mirror: Path | None) -> Snapshot:
    try:
        snapshot = _find_files(name, revision, mirror, OF_THE_ENCODER)
    except UserError as error:
        raise UserError(f"COMET needs the tokeniser and config of {name}. {error}") from error
    if not matching(snapshot.folder, ("tokenizer.json", "*.model", "vocab.txt")):
        raise UserError(
            f"COMET needs the tokeniser of {name}, but {snapshot.folder} has none. "
            f"Add it with `hf download {name} --local-dir {snapshot.folder}`."
        )
    return snapshot


def whereabouts(name: str, revision: str | None, mirror: Path | None) -> str:
    """Where `find` would take the model from. At most its small config is downloaded."""
    if copy := _in_mirror(mirror, name, revision, CONFIG):
        return str(copy.folder)
    return _CACHE if weight_files(_download(name, revision, (CONFIG,))) else _HUB


def comets_whereabouts(name: str, revision: str | None, mirror: Path | None) -> tuple[str, Path]:
    """Where `find_comet` would take the model from, and the file that names its encoder."""
    if copy := _in_mirror(mirror, name, revision, HPARAMS):
        _require_of_comet(copy.folder, CHECKPOINT, name)
        return str(copy.folder), copy.folder / HPARAMS
    folder = _download(name, revision, (HPARAMS,))
    _require_of_comet(folder, HPARAMS, name)
    return _CACHE if (folder / CHECKPOINT).exists() else _HUB, folder / HPARAMS


def read_card(folder: Path) -> Card:
    """A card that is missing or malformed says nothing."""
    data = {}
    with suppress(FileNotFoundError, ValueError, yaml.YAMLError):
        data = huggingface_hub.metadata_load(folder / CARD) or {}
    licence = data.get("license_name") or data.get("license")
    languages = []
    for key in ("language", "language_bcp47"):
        listed = data.get(key) or []
        languages += listed if isinstance(listed, list) else [listed]
    return Card(
        ", ".join(licence) if isinstance(licence, list) else licence,
        # YAML reads Norwegian's code as false.
        [code or "no" for code in languages],
    )


def _find_files(
    name: str, revision: str | None, mirror: Path | None, patterns: tuple[str, ...]
) -> Snapshot:
    """The first pattern is a file that every copy has."""
    if copy := _in_mirror(mirror, name, revision, patterns[0]):
        log.info(f"copying {copy.folder}")
        return copy._replace(files=matching(copy.folder, patterns))
    log.info(f"downloading {name}")
    folder = _download(name, revision, patterns)
    return Snapshot(folder, folder.name, matching(folder, patterns))


def _require_of_comet(folder: Path, file: str, name: str) -> None:
    if not (folder / file).is_file():
        raise UserError(
            f"{name} is no whole COMET model, as {folder} has no {file}. "
            "Complete that copy, or name a model such as Unbabel/wmt22-comet-da."
        )


def _in_mirror(mirror: Path | None, name: str, revision: str | None, file: str) -> Snapshot | None:
    """At any depth, as `hf download` leaves it with `--local-dir NAME` or with `--cache-dir`."""
    for found in search_mirror(mirror, f"{name}/{file}"):
        record = found.parent / ".cache" / "huggingface" / "download" / f"{file}.metadata"
        commit = record.read_text().partition("\n")[0] if record.exists() else None
        if not revision or is_commit(revision, commit):
            return Snapshot(found.parent, commit)
    for cache in search_mirror(mirror, f"models--{name.replace('/', '--')}"):
        # The library takes a commit only in full.
        commits = (snapshot.name for snapshot in cache.glob("snapshots/*"))
        in_full = next(
            (commit for commit in commits if is_commit(revision or "", commit)), revision
        )
        cached = huggingface_hub.try_to_load_from_cache(name, file, cache.parent, in_full)
        if isinstance(cached, str):
            return Snapshot(Path(cached).parent, Path(cached).parent.name)
    return None


def _download(name: str, revision: str | None, patterns: tuple[str, ...]) -> Path:
    disable_progress_bars()
    # A pattern's star also matches in subfolders, where there may be other forms of the model.
    ignored = None if CHECKPOINT in patterns else "[!0-9]*/*"
    try:
        return Path(
            huggingface_hub.snapshot_download(
                name, revision=revision, allow_patterns=list(patterns), ignore_patterns=ignored
            )
        )
    except errors.HFValidationError as error:
        raise UserError(f"'{name}' is neither a folder nor a name on the Hub.") from error
    except (OSError, httpx2.HTTPError) as error:
        raise UserError(_failure(name, revision, error)) from error


def _failure(name: str, revision: str | None, error: BaseException) -> str:
    if isinstance(error.__cause__, errors.HfHubHTTPError):
        error = error.__cause__
    log_in = "log in with `hf auth login`, or set HF_TOKEN"
    if isinstance(error, errors.GatedRepoError):
        return f"{name} is gated. Accept its terms on its page of the Hub, then {log_in}."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"{name} has no commit '{revision}'. Correct what follows the @."
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return (
            f"There is no folder '{name}', and the Hub has no model of that name that you may read "
            f"(HTTP {error.response.status_code}). Check the spelling. If it is private, {log_in}."
        )
    cause = str(error.__cause__ or error).splitlines()[0]
    at_revision = f" --revision {revision}" if revision else ""
    return (
        f"{name} could not be downloaded, as the Hugging Face Hub cannot be reached. Where it can, "
        f"run `hf download {name}{at_revision} --local-dir MIRROR/{name}`, bring that folder "
        f"here, and set `mirror: MIRROR`. The cause: {cause}"
    )
