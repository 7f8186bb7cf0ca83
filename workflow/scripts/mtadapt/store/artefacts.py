"""Artefacts: folders of results, named by a hash of the spec that makes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar, cast, get_origin

from mtadapt.store.files import Json, read_manifest
from mtadapt.store.specs import SPECS, Input, Spec, Stage

SPEC = "spec.json"
Kind_co = TypeVar("Kind_co", bound=Spec, covariant=True)


class Artefact(Input, Generic[Kind_co]):
    """A planned artefact is given its spec and name. A stored one reads them from its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def key(self) -> str:
        return self.folder.name.rpartition("-")[2]

    @property
    def first_name(self) -> str:
        """The name that its folder was made under, which is known without reading anything."""
        return self.folder.name.rpartition("-")[0]

    @property
    def store_root(self) -> Path:
        return self.folder.parent.parent

    @cached_property
    def stage(self) -> Stage:
        return SPECS[self.folder.parent.name].stage

    @cached_property
    def name(self) -> str:
        """That of the corpus or system that it was planned for."""
        return str(self.stored_spec["context"]["name"])

    @cached_property
    def spec(self) -> Kind_co:
        kind, stored = SPECS[self.stage.name], self.stored_spec
        values = {
            name: stored[part][stored_name]
            for part in ("settings", "context")
            for stored_name, name in kind.fields(part).items()
            if stored_name in stored[part]
        }
        for role, name in kind.fields("inputs").items():
            sources = list(map(self._input, stored["inputs"].get(role, [])))
            is_list = get_origin(kind.model_fields[name].annotation) is Sequence
            values[name] = sources if is_list else next(iter(sources), None)
        return cast(Kind_co, kind.model_validate(values, context="stored"))

    @cached_property
    def stored_spec(self) -> Json:
        return read_manifest(self.folder / SPEC)

    @property
    def manifest(self) -> Path:
        return self.folder / self.stage.manifest

    @property
    def receipt(self) -> Path:
        """The manifest and the files' checksums. Snakemake does not know it, so leaves it."""
        return self.folder / ".finished.json"

    def result(self) -> Json:
        """What its step returned."""
        return read_manifest(self.manifest)

    def file(self, name: str) -> "StoredFile":
        return StoredFile(self, name)

    def upstream(self) -> Iterator["Artefact[Any]"]:
        for sources in self.spec.inputs().values():
            yield from filter(None, map(artefact_of, sources))

    def raw_files(self) -> list["RawFile"]:
        sources = chain.from_iterable(self.spec.inputs().values())
        return [source for source in sources if isinstance(source, RawFile)]

    def input_files(self) -> dict[str, list[str]]:
        """List the job's input files by role. An artefact's manifest stands for all of it."""
        # Snakemake would find wildcards in such a name. The spec gives it to the job all the same.
        return {
            role: [file for file in map(_file_of, sources) if not set(file) & set("{}<>")]
            for role, sources in self.spec.inputs().items()
        }

    def read_through(self) -> Iterator["Artefact[Any]"]:
        """What its job opens beyond its inputs, as those refer to their own."""
        yield from filter(None, map(artefact_of, self.spec.further_inputs()))
        for source in self.upstream():
            if source.spec.is_read_through:
                yield from (*source.upstream(), *source.read_through())

    def _input(self, entry: Json) -> Input:
        if "raw" in entry:
            return RawFile(Path(entry["raw"]), entry["sha256"])
        stage, folder, *file = entry["stored"].split("/", 2)
        artefact = Artefact[Any](self.store_root / stage / folder)
        return artefact.file(*file) if file else artefact


@dataclass(frozen=True)
class RawFile(Input):
    """A user's file."""

    path: Path
    sha256: str

    @property
    def key(self) -> str:
        return self.sha256


@dataclass(frozen=True)
class StoredFile(Input):
    """One file of an artefact's folder."""

    artefact: Artefact[Any]
    name: str

    @property
    def key(self) -> str:
        return f"{self.artefact.key}/{self.name}"

    @property
    def path(self) -> Path:
        return self.artefact.folder / self.name


File = RawFile | StoredFile


def artefact_of(source: Input) -> Artefact[Any] | None:
    if isinstance(source, StoredFile):
        return source.artefact
    return source if isinstance(source, Artefact) else None


def _file_of(source: Input) -> str:
    artefact = artefact_of(source)
    return str(artefact.manifest if artefact else cast(RawFile, source).path)


def folders_of(artefacts: Iterable[Artefact[Any]]) -> list[Path]:
    return [artefact.folder for artefact in artefacts]


def with_upstream(artefacts: Iterable[Artefact[Any]]) -> list[Artefact[Any]]:
    """These artefacts and all that they are made from, each after its inputs."""
    ordered: dict[Artefact[Any], None] = {}

    def visit(artefact: Artefact[Any]) -> None:
        if artefact not in ordered:
            for source in artefact.upstream():
                visit(source)
            ordered[artefact] = None

    for artefact in artefacts:
        visit(artefact)
    return list(ordered)
