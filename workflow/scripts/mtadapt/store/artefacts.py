"""Artefacts: results named by a hash of the recipe that makes them."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mtadapt.store.digests import DigestCache
from mtadapt.store.files import Json, read_manifest, write_manifest
from mtadapt.store.stages import STAGES

KEY_LENGTH = 12
SPEC = "spec.json"


@dataclass(frozen=True)
class RawFile:
    """A user's file. Its key is the SHA-256 of its content."""

    path: Path
    key: str


@dataclass(frozen=True, eq=False)
class Artefact:
    stage: str
    key: str
    folder: Path
    settings: Json
    """What changes the result, and so is hashed."""
    inputs: Mapping[str, Sequence["Input"]]
    context: Json
    """What the job needs that does not change the result, such as names for messages."""

    @property
    def version(self) -> int:
        return STAGES[self.stage].version

    @property
    def manifest(self) -> Path:
        return self.folder / STAGES[self.stage].manifest

    def file(self, name: str) -> "StoredFile":
        return StoredFile(self, name)

    def input(self, role: str) -> "Artefact":
        (source,) = self.inputs[role]
        assert isinstance(source, Artefact)
        return source

    def upstream(self) -> Iterator["Artefact"]:
        for sources in self.inputs.values():
            for source in sources:
                if isinstance(source, StoredFile):
                    yield source.artefact
                elif isinstance(source, Artefact):
                    yield source


@dataclass(frozen=True)
class StoredFile:
    """One file of an artefact's folder."""

    artefact: Artefact
    name: str

    @property
    def key(self) -> str:
        return f"{self.artefact.key}/{self.name}"

    @property
    def path(self) -> Path:
        return self.artefact.folder / self.name


Input = Artefact | StoredFile | RawFile


class Store:
    """Gives each recipe its folder, `STAGE/NAME-KEY`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._digests = DigestCache(root / "digests.json")
        self._artefacts: dict[tuple[str, str], Artefact] = {}
        self._on_disk = {
            (spec.parent.parent.name, key_of(spec.parent.name)): spec.parent
            for spec in root.glob(f"*/*/{SPEC}")
        }

    def raw_file(self, path: Path) -> RawFile:
        return RawFile(path, self._digests.digest(path))

    def add(
        self,
        stage: str,
        name: str,
        settings: Mapping[str, Any],
        inputs: Mapping[str, Sequence[Input]] | None = None,
        **context: Any,
    ) -> Artefact:
        """Register a recipe. One seen before, under any name, gives the same artefact."""
        # Not after each file, as a pattern can name thousands.
        self._digests.save()
        kept = _without_unset(settings)
        sources = {role: list(items) for role, items in (inputs or {}).items() if items}
        upstream_keys = {role: [item.key for item in items] for role, items in sources.items()}
        recipe = json.dumps([stage, STAGES[stage].version, kept, upstream_keys], sort_keys=True)
        key = hashlib.sha256(recipe.encode()).hexdigest()[:KEY_LENGTH]
        folder = self._on_disk.get((stage, key), self.root / stage / f"{name}-{key}")
        artefact = Artefact(stage, key, folder, kept, sources, {"name": name, **context})
        return self._artefacts.setdefault((stage, key), artefact)

    def __iter__(self) -> Iterator[Artefact]:
        """Every artefact registered so far, each after its inputs."""
        return iter(self._artefacts.values())

    def find(self, stage: str, folder_name: str) -> Artefact | None:
        return self._artefacts.get((stage, key_of(folder_name)))

    def write_spec(self, artefact: Artefact) -> None:
        """Leave all that the job needs in its folder, so that it never reads the config."""
        spec = {
            "stage": artefact.stage,
            "version": artefact.version,
            "settings": artefact.settings,
            "inputs": {
                role: [self._describe(source) for source in sources]
                for role, sources in artefact.inputs.items()
            },
            "context": artefact.context,
        }
        path = artefact.folder / SPEC
        # The key fixes the settings. Only locations and names can differ from a stored spec.
        if not path.exists() or read_manifest(path) != spec:
            write_manifest(path, spec)

    def _describe(self, source: Input) -> Json:
        if isinstance(source, RawFile):
            return {"raw": str(source.path), "sha256": source.key}
        path = source.folder if isinstance(source, Artefact) else source.path
        return {"stored": os.path.relpath(path, self.root)}


def with_upstream(artefacts: Iterable[Artefact]) -> list[Artefact]:
    """These artefacts and all that they are made from, each after its inputs."""
    ordered: dict[Artefact, None] = {}

    def visit(artefact: Artefact) -> None:
        if artefact not in ordered:
            for source in artefact.upstream():
                visit(source)
            ordered[artefact] = None

    for artefact in artefacts:
        visit(artefact)
    return list(ordered)


def key_of(folder_name: str) -> str:
    return folder_name.rpartition("-")[2]


def _without_unset(value: Any) -> Any:
    """Drop None at any depth, so that a new setting that is off changes no old key."""
    if isinstance(value, Mapping):
        return {key: _without_unset(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_without_unset(item) for item in value]
    return value
