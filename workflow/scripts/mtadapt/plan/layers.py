"""Reading the layers of a config: defaults, studies, data, budget and the user's own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mtadapt.errors import UserError, unknown
from mtadapt.plan.schema.base import Model, overlay, parse
from mtadapt.plan.schema.files import Budget, Config, Data, Layer, Resources, Study
from mtadapt.plan.yaml_files import read_yaml

USER = "config"
"""The owner of what the user defines. A study owns what it defines."""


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
                name: study
                for name, study in studies.items()
                if user.studies or not study.on_request
            },
            _read_data(folder / "data", user.data),
            _read(Budget, folder / "budgets", user.budget, "budget"),
            user,
        )

    def by_owner(self) -> Iterator[tuple[str, Layer]]:
        """Every layer, from the weakest to the strongest."""
        yield "defaults", self.defaults
        yield from self.studies.items()
        yield "data", self.data
        yield "budget", self.budget
        yield USER, self.user

    @property
    def resources(self) -> Resources:
        return Resources(**overlay(*(layer.resources.stated() for _, layer in self.by_owner())))


def _available(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def _read(model: type[Model], folder: Path, name: str, key: str) -> Model:
    if name not in _available(folder):
        raise UserError(f"{key}: {unknown('name', name, _available(folder))}")
    return read_model(model, folder / f"{name}.yaml")


def _read_data(folder: Path, name: str) -> Layer:
    data = _read(Data, folder, name, "data")
    corpora, groups = dict(data.corpora), dict(data.groups)
    for lender, names in data.borrow.items():
        other = _read(Data, folder, lender, "borrow")
        groups |= {name: other.groups[name] for name in names if name in other.groups}
        members = [member for name in names for member in other.groups.get(name, [name])]
        corpora |= {member: other.corpora[member] for member in members}
    return data.model_copy(update={"corpora": corpora, "groups": groups})


def read_model(model: type[Model], path: Path) -> Model:
    content = read_yaml(path) or {}
    try:
        return parse(model, content)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
