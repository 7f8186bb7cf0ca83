"""Reading the layers of a config: defaults, studies, data, budget and the user's own."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mtadapt.config.origins import Traced
from mtadapt.config.schema.base import Schema, overlay, parse
from mtadapt.config.schema.files import Budget, Config, Data, Layer, Resources, Study
from mtadapt.config.schema.tables import Table
from mtadapt.config.yaml_files import read_yaml
from mtadapt.errors import UserError, require_known
from mtadapt.store.files import Json

DEFAULTS, DATA, BUDGET, USER = "defaults", "data", "budget", "config"
"""The owners of the layers. A study's layer is owned by the study's name."""


@dataclass(frozen=True)
class Layers:
    folder: Path
    defaults: Layer
    studies: dict[str, Study]
    data: Layer
    budget: Budget
    user: Config

    @classmethod
    def load(cls, config: Mapping[str, Any], folder: Path) -> Self:
        """`folder` holds the studies, with `data/`, `budgets/` and `common/` beneath."""
        user = parse(Config, dict(config))
        if user.mirror and not Path(user.mirror).expanduser().is_dir():
            raise UserError(f"mirror: {user.mirror} is not a folder. Correct it, or remove it.")
        names = user.studies
        if names is None:
            names = [] if user.data == "none" else _available(folder)
        studies = {name: _read(Study, folder, name, "studies") for name in sorted(names)}
        return cls(
            folder,
            _read(Layer, folder / "common", "defaults", "defaults"),
            {
                name: _at_budget(study, user.budget)
                for name, study in studies.items()
                if user.studies or not study.on_request
            },
            _read_data(folder / "data", user.data),
            _read(Budget, folder / "budgets", user.budget, "budget"),
            user,
        )

    def by_owner(self) -> Iterator[tuple[str, Layer]]:
        """Every layer, from the weakest to the strongest."""
        yield DEFAULTS, self.defaults
        yield from self.studies.items()
        yield DATA, self.data
        yield BUDGET, self.budget
        yield USER, self.user

    def read(self, owners: Iterable[str] | None, *path: str) -> Traced:
        """What some layers, or all for None, say at one place, such as `systems` and a name."""
        found = []
        for owner in self._stated if owners is None else owners:
            values = self._stated[owner]
            for key in path:
                values = values.get(key, {})
            found.append(Traced.of(values, f"{self._file_of(owner)}: {'.'.join(path)}"))
        return Traced.merged(*found)

    def require(self, section: str, kind: str, name: str, where: str) -> str:
        """The owner of the first layer that defines this entry of a section."""
        owners = {
            entry: owner
            for owner, stated in reversed(self._stated.items())
            for entry in stated.get(section, {})
        }
        require_known(kind, name, owners, where)
        return owners[name]

    def cleaning(self, owner: str) -> Traced:
        study = [owner] if owner in self.studies else []
        return self.read([DEFAULTS, *study, BUDGET, USER], "cleaning")

    def vocabulary(self, name: str | None) -> Traced:
        """None for the one that a system learns for itself."""
        return Traced.merged(
            self.read(None, "vocabularies", name or ""),
            self.read([BUDGET, USER], "subwords"),
            self.read([USER], "vocabularies", name or ""),
        )

    def unused_study_with(self, table: str) -> str | None:
        unused = (name for name in _available(self.folder) if name not in self.studies)
        return next(
            (n for n in unused if table in _read(Study, self.folder, n, "studies").tables), None
        )

    @cached_property
    def studies_on_request(self) -> list[str]:
        """Those with no table that is built unasked."""
        return [
            name
            for name, study in self.studies.items()
            if study.tables and all(table.get("on_request") for table in study.tables.values())
        ]

    @cached_property
    def tables(self) -> dict[str, Table]:
        stated = overlay(*(layer.tables for _, layer in self.by_owner()))
        return {name: parse(Table, table, f"tables.{name}") for name, table in stated.items()}

    @cached_property
    def resources(self) -> Resources:
        return Resources(**self.read(None, "resources").plain())

    @cached_property
    def _stated(self) -> dict[str, Json]:
        return {owner: layer.stated() for owner, layer in self.by_owner()}

    def _file_of(self, owner: str) -> str:
        files = {
            DEFAULTS: "common/defaults",
            DATA: f"data/{self.user.data}",
            BUDGET: f"budgets/{self.user.budget}",
        }
        return "your config" if owner == USER else f"studies/{files.get(owner, owner)}.yaml"


def _available(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def _read(model: type[Schema], folder: Path, name: str, key: str) -> Schema:
    require_known("name", name, _available(folder), key)
    return read_model(model, folder / f"{name}.yaml")


def _at_budget(study: Study, budget: str) -> Study:
    if changes := study.budgets.get(budget):
        return parse(Study, overlay(study.stated(), changes.stated()))
    return study


def _read_data(folder: Path, name: str) -> Layer:
    data = _read(Data, folder, name, "data")
    corpora, groups = dict(data.corpora), dict(data.groups)
    for lender, names in data.borrow.items():
        other = _read(Data, folder, lender, "borrow")
        groups |= {name: other.groups[name] for name in names if name in other.groups}
        members = [member for name in names for member in other.groups.get(name, [name])]
        corpora |= {member: other.corpora[member] for member in members}
    return data.model_copy(update={"corpora": corpora, "groups": groups})


def read_model(model: type[Schema], path: Path) -> Schema:
    content = read_yaml(path) or {}
    try:
        return parse(model, content)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
