"""Finding a model's files by its name: in the mirror, in Hugging Face's cache, or on its Hub."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import httpx2
import huggingface_hub
import yaml
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import disable_progress_bars

from mtadapt.errors import UserError
from mtadapt.families.huggingface.architectures import Check
from mtadapt.store.model_files import (
    BESIDE_WEIGHTS,
    CARD,
    CONFIG,
    MODULES,
    OF_SENTENCE_MODELS,
    WEIGHTS,
    folders_of_weights,
    weight_files,
)
from mtadapt.store.pins import is_commit

log = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    folder: Path
    commit: str | None


class Card(NamedTuple):
    licence: str | None
    languages: list[str]


def find(name: str, revision: str | None, mirror: Path | None, check: Check) -> Snapshot:
    """`check` may refuse the model before its weights are downloaded."""
    if mirror and (snapshot := _in_mirror(mirror, name, revision)):
        log.info(f"copying {snapshot.folder}")
        return snapshot
    log.info(f"downloading {name}")
    disable_progress_bars()
    folder = _download(name, revision, (CONFIG, MODULES))
    check(folder, name)
    beside = (*BESIDE_WEIGHTS, *(OF_SENTENCE_MODELS if (folder / MODULES).exists() else ()))
    for own in folders_of_weights(_download(name, folder.name, beside)):
        for weights in WEIGHTS:
            _download(name, folder.name, tuple(str((own / w).relative_to(folder)) for w in weights))
            if weight_files(own):
                break
    return Snapshot(folder, folder.name)


def whereabouts(name: str, revision: str | None, mirror: Path | None) -> str:
    """Where `find` would take the model from. At most its small config is downloaded."""
    if mirror and (snapshot := _in_mirror(mirror, name, revision)):
        return str(snapshot.folder)
    disable_progress_bars()
    folder = _download(name, revision, (CONFIG,))
    return "Hugging Face's cache" if weight_files(folder) else "the Hugging Face Hub"


def read_card(folder: Path) -> Card:
    """A card that is missing or malformed says nothing."""
    data = {}
    with suppress(FileNotFoundError, ValueError, yaml.YAMLError):
        data = huggingface_hub.metadata_load(folder / CARD) or {}
    licence = data.get("license_name") or data.get("license")
    listed = [data.get(key) or [] for key in ("language", "language_bcp47")]
    return Card(
        ", ".join(licence) if isinstance(licence, list) else licence,
        # YAML reads Norwegian's code as false.
        [each or "no" for own in listed for each in (own if isinstance(own, list) else [own])],
    )


def _in_mirror(mirror: Path, name: str, revision: str | None) -> Snapshot | None:
    """At any depth, as `hf download` leaves it with `--local-dir NAME` or with `--cache-dir`."""
    for config in sorted(mirror.rglob(f"{name}/{CONFIG}")):
        record = config.parent / ".cache" / "huggingface" / "download" / f"{CONFIG}.metadata"
        commit = record.read_text().partition("\n")[0] if record.exists() else None
        if not revision or is_commit(revision, commit):
            return Snapshot(config.parent, commit)
    for cache in sorted(mirror.rglob(f"models--{name.replace('/', '--')}")):
        cached = huggingface_hub.try_to_load_from_cache(name, CONFIG, cache.parent, revision)
        if isinstance(cached, str):
            return Snapshot(Path(cached).parent, Path(cached).parent.name)
    return None


def _download(name: str, revision: str | None, patterns: tuple[str, ...]) -> Path:
    try:
        return Path(
            huggingface_hub.snapshot_download(
                name, revision=revision, allow_patterns=list(patterns), ignore_patterns="[!0-9]*/*"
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
    return (
        f"{name} could not be downloaded, as the Hugging Face Hub cannot be reached. Where it can, "
        f"run `hf download {name} --local-dir MIRROR/{name}`, bring that folder here, and set "
        f"`mirror: MIRROR`. The cause: {str(error.__cause__ or error).splitlines()[0]}"
    )
