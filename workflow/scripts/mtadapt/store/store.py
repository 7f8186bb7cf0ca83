"""The store, which gives each spec its key and its folder, `STAGE/NAME-KEY`."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from mtadapt.errors import UserError
from mtadapt.store.artefacts import SPEC, Artefact, RawFile, StoredFile
from mtadapt.store.digests import DigestCache
from mtadapt.store.equivalence import Equivalence, EquivalenceAcrossReleases
from mtadapt.store.files import Json, readable_manifest, write_manifest
from mtadapt.store.integrity import damaged_files
from mtadapt.store.specs import SPECS, Input, Spec
from mtadapt.store.traces import Traces

log = logging.getLogger(__name__)

KEY_LENGTH = 12
Kind = TypeVar("Kind", bound=Spec)


class Store:
    """Holds the planned artefacts, and finds stored ones. Only `write_spec` writes anything."""

    def __init__(self, root: Path, earlier: Mapping[Path, str] | None = None) -> None:
        """`earlier` has the digests of files that are to be planned as they once were."""
        self.root, self._earlier = root, earlier or {}
        self._digests = DigestCache(root / "digests.json")
        self._traces = Traces(root, self._digests.digest)
        self._planned: dict[str, Artefact[Any]] = {}
        self._folders = {artefact.key: artefact.folder for artefact in self.on_disk()}
        self._damage: dict[Path, list[Path]] = {}
        self._equivalence, self._across_releases = Equivalence(), EquivalenceAcrossReleases()

    def on_disk(self, stage: str = "*") -> list[Artefact[Any]]:
        """List the stored folders of any config, finished or not."""
        folders = sorted(self.root.glob(f"{stage}/*-{'[0-9a-f]' * KEY_LENGTH}/"))
        return [Artefact(folder) for folder in folders if folder.parent.name in SPECS]

    def finished(self, kind: type[Kind], name: str | None = None) -> Iterator[Artefact[Kind]]:
        """Yield a stage's finished folders, the latest first, unless their spec is damaged."""
        stored = [found for found in self.on_disk(kind.stage.name) if found.receipt.exists()]
        for artefact in sorted(stored, key=lambda done: -done.receipt.stat().st_mtime_ns):
            with suppress(UserError, FileNotFoundError):
                if name in (None, artefact.name) and artefact.spec:
                    yield artefact

    def damage(self, artefact: Artefact[Any]) -> list[Path]:
        """List an artefact's damaged files, as far as can be told quickly."""
        if artefact.folder not in self._damage:
            self._damage[artefact.folder] = damaged_files(artefact, self._digests.digest)
        return self._damage[artefact.folder]

    def raw_file(self, path: Path) -> RawFile:
        return RawFile(path, self._earlier.get(path) or self._digests.digest(path))

    def add(self, name: str, spec: Kind) -> Artefact[Kind]:
        """Plan an artefact. A spec seen before, under any name, gives the same one."""
        key = self._traces.current_key(key_of(spec))
        if key not in self._planned:
            folder = self._folders.get(key) or self.root / spec.stage.name / f"{name}-{key}"
            artefact: Artefact[Kind] = Artefact(folder)
            artefact.name, artefact.spec = name, spec
            self._planned[key] = artefact
        return self._planned[key]

    def holds(self, spec: Spec) -> bool:
        """Whether an earlier run has begun or finished this job."""
        return key_of(spec) in self._folders

    def equivalent(self, artefact: Artefact[Kind]) -> Artefact[Kind] | None:
        """A finished folder that an unfinished artefact's job will take over."""
        return self._first_whole(self._equivalence.equivalents(artefact))

    def may_be_reused(self, artefact: Artefact[Any]) -> bool:
        """Whether an earlier run did this job, as far as can be told before its text is made."""
        return self._first_whole(self._across_releases.equivalents(artefact)) is not None

    def stand_in(self, artefact: Artefact[Kind]) -> Artefact[Kind]:
        """The folder to translate with: the artefact's own, unless only another is finished."""
        if artefact.manifest.exists():
            return artefact
        stored = self.equivalent(artefact)
        if stored is None:
            stored = self._first_whole(self._across_releases.equivalents(artefact))
            if stored and artefact.stage.mend:
                log.warning(
                    f"'{artefact.name}' was trained by an earlier release, which cleaned text in "
                    "another way. The next run trains it again if its text has changed."
                )
        if stored is None:
            return artefact
        self._across_releases.settle_on(artefact, stored)
        return stored

    def _first_whole(self, stored: Iterator[Artefact[Kind]]) -> Artefact[Kind] | None:
        finished = (artefact for artefact in stored if artefact.manifest.exists())
        return next((artefact for artefact in finished if not self.damage(artefact)), None)

    def __iter__(self) -> Iterator[Artefact[Any]]:
        """Every artefact planned so far, each after its inputs."""
        return iter(self._planned.values())

    def find(self, key: str) -> Artefact[Any] | None:
        return self._planned.get(key)

    def write_spec(self, artefact: Artefact[Spec]) -> None:
        """Leave all that the job needs in its folder, so that it never reads the config."""
        spec, inputs, path = artefact.spec, artefact.spec.inputs(), artefact.folder / SPEC
        content = {
            "stage": spec.stage.name,
            "version": spec.stage.version,
            "settings": spec.settings(),
            "inputs": {role: list(map(self._entry, given)) for role, given in inputs.items()},
            "context": {"name": artefact.name, **spec.context()},
        }
        # Names and locations can differ from a stored spec.
        if readable_manifest(path) != content:
            write_manifest(path, content)
        self._digests.save()

    def _entry(self, source: Input) -> Json:
        if isinstance(source, RawFile):
            return {"raw": str(source.path), "sha256": source.sha256}
        assert isinstance(source, Artefact | StoredFile)
        path = source.folder if isinstance(source, Artefact) else source.path
        return {"stored": os.path.relpath(path, self.root)}


def key_of(spec: Spec) -> str:
    """Hash a spec's stage, version and settings, and the keys of its inputs."""
    keys = {role: [item.key for item in items] for role, items in spec.inputs().items()}
    hashed = [spec.stage.name, spec.stage.version, spec.settings(), keys]
    return hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]
