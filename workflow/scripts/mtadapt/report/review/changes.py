"""Why a planned artefact differs from one that was made earlier."""

import re
from collections.abc import Iterator
from typing import Any

from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import SPEC, Artefact, RawFile, artefact_of
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.specs import Input, Spec
from mtadapt.store.traces import changed_reads

_DERIVED = ("taggings", "dev_taggings", "tagging", "spellings", "draw")
_DIGEST = re.compile(r"[0-9a-f]{32,}")


def changes(new: Artefact[Spec], old: Artefact[Spec], top: bool = True) -> Iterator[str]:
    """Trace each difference back to a setting, a file, or another system."""
    if isinstance(new.spec, TrainSpec) and not top:
        yield f"{new.name} changes"
        return
    if not readable_manifest(old.folder / SPEC) or old.stage != new.stage:
        yield f"{new.name} is made in another way"
        return
    place = "" if top else f" ({new.stage.name} {new.name})"
    if old.stored_spec["version"] != new.stage.version:
        yield f"this release corrects the step{place}"
    for change in _setting_changes(old.stored_spec["settings"], new.spec.settings()):
        yield change + place
    yield from (f"{path} has changed" for path in changed_reads(old))
    before, after = old.spec.inputs(), new.spec.inputs()
    for role in after | before:
        yield from _input_changes(role, after.get(role, []), before.get(role, []))


def _setting_changes(old: Json, new: Json, prefix: str = "") -> Iterator[str]:
    for name in new | old:
        before, after = old.get(name), new.get(name)
        # These follow from `tags` and the corpora, whose changes say it better.
        if before == after or name in _DERIVED:
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _setting_changes(before, after, f"{prefix}{name}.")
        elif _DIGEST.search(f"{before} {after}"):
            yield "a function of yours has been edited"
        else:
            yield f"{prefix}{name}: {_brief(before)} -> {_brief(after)}"


def _brief(value: Any) -> str:
    return "unset" if value is None else str(value).replace("'", "")


def _input_changes(role: str, new: list[Input], old: list[Input]) -> Iterator[str]:
    new_keys, old_keys = ([source.key for source in sources] for sources in (new, old))
    if old_keys != new_keys and sorted(old_keys) == sorted(new_keys):
        yield f"{role} reordered"
    as_role = f" as a {role} set" if role in ("dev", "protected") else ""
    gone = [source for source in old if source.key not in new_keys]
    for source in (source for source in new if source.key not in old_keys):
        artefact = artefact_of(source)
        if not artefact:
            gone = list(filter(artefact_of, gone))
            yield f"{_name(source)} has changed"
            continue
        alike = [s for s in gone if _name(s) == _name(source) or len(new) == len(old) == 1]
        if not alike:
            yield f"{artefact.name} added{as_role}"
        elif earlier := artefact_of(gone.pop(gone.index(alike[0]))):
            yield from changes(artefact, earlier, top=False)
        else:
            yield f"{artefact.name} is made in another way"
    yield from (f"{_name(source)} removed{as_role}" for source in gone)


def _name(source: Input) -> str:
    """From the folder, as an earlier artefact may have been pruned."""
    artefact = artefact_of(source)
    if artefact:
        return artefact.first_name
    assert isinstance(source, RawFile)
    return str(source.path)
