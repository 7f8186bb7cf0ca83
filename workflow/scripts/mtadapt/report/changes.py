"""Why a planned artefact differs from one that was made earlier."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mtadapt.store.artefacts import SPEC, Artefact, Input, RawFile, StoredFile, key_of
from mtadapt.store.files import Json, read_manifest


def changes(new: Artefact, old_folder: Path, store: Path) -> list[str]:
    """Trace each difference back to a setting, a file, or another system."""
    return list(dict.fromkeys(_changes(new, old_folder, store, top=True)))


def _changes(new: Artefact, old: Path, store: Path, top: bool = False) -> Iterator[str]:
    name = new.context["name"]
    if new.stage == "train" and not top:
        yield f"{name} changes"
        return
    if not (old / SPEC).exists() or (spec := read_manifest(old / SPEC))["stage"] != new.stage:
        yield f"{name} is made in another way"
        return
    place = "" if top else f" ({new.stage} {name})"
    if spec["version"] != new.version:
        yield f"this release corrects the step{place}"
    for change in _setting_changes(spec["settings"], new.settings):
        yield change + place
    for role in dict.fromkeys([*new.inputs, *spec["inputs"]]):
        yield from _input_changes(role, new, spec["inputs"].get(role, []), store)


def _setting_changes(old: Json, new: Json, prefix: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*new, *old]):
        before, after = old.get(key), new.get(key)
        # These follow from `tags` and the corpora, whose changes say it better.
        if before == after or key in ("taggings", "dev_taggings", "tagging", "spellings"):
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _setting_changes(before, after, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}: {_brief(before)} -> {_brief(after)}"


def _brief(value: Any) -> str:
    return "unset" if value is None else str(value).replace("'", "")


def _input_changes(role: str, new: Artefact, old: list[Json], store: Path) -> Iterator[str]:
    sources = list(new.inputs.get(role, []))
    old_keys = [_stored_key(entry) for entry in old]
    new_keys = [_key(source) for source in sources]
    if old_keys != new_keys and sorted(old_keys) == sorted(new_keys):
        yield f"{role} reordered"
    gone = [entry for entry, key in zip(old, old_keys, strict=True) if key not in new_keys]
    for source in (source for source in sources if _key(source) not in old_keys):
        if isinstance(source, RawFile):
            gone = [entry for entry in gone if "raw" not in entry]
            yield f"{source.path} has changed"
            continue
        artefact = source.artefact if isinstance(source, StoredFile) else source
        same_name = [e for e in gone if _stored_name(e) == artefact.folder.name.rpartition("-")[0]]
        if match := next(iter(same_name or (gone if len(sources) == len(old) == 1 else [])), None):
            gone.remove(match)
            yield from _changes(artefact, store.joinpath(*_stored_folder(match)), store)
        else:
            yield f"{artefact.context['name']} added{_as_role(role)}"
    for entry in gone:
        yield f"{_stored_name(entry)} removed{_as_role(role)}"


def _as_role(role: str) -> str:
    return f" as a {role} set" if role in ("dev", "protected") else ""


def _key(source: Input) -> str:
    return source.artefact.key if isinstance(source, StoredFile) else source.key


def _stored_folder(entry: Json) -> tuple[str, ...]:
    return Path(entry.get("stored", "")).parts[:2]


def _stored_key(entry: Json) -> str:
    return str(entry["sha256"]) if "raw" in entry else key_of(_stored_folder(entry)[1])


def _stored_name(entry: Json) -> str:
    return str(entry["raw"]) if "raw" in entry else _stored_folder(entry)[1].rpartition("-")[0]
