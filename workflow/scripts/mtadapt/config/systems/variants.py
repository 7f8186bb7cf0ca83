"""The systems that a list of seeds or a sweep stands for."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.schema.tables import Row, Sweep
from mtadapt.config.systems.recipes import Recipes
from mtadapt.errors import UserError
from mtadapt.store.files import Json


class Contest(NamedTuple):
    candidates: list[str]
    metric: str
    where: str


class Variants:
    def __init__(self, recipes: Recipes) -> None:
        self._recipes = recipes
        self.by_seed = cache(self._by_seed)
        self._swept: dict[str, list[str]] = {}
        self.contests: dict[str, Contest] = {}
        """By the name of their winner."""
        self.winners: dict[str, str] = {}
        """By table."""

    def runs(self, name: str) -> list[str]:
        """The system, which has its first seed, then a copy for each further seed."""
        return list(self.by_seed(name).values()) or [name]

    def frozen(self, name: str, among: Iterable[str]) -> str | None:
        """Name the system that differs from this one only in not learning, if this one learns.

        That is one of `among`, or the one that it is `like`, or else a copy made for the purpose.
        """
        if name not in self._recipes.owners or not self._learns(name):
            return None
        like = self._recipes.complete(name).like
        for other in filter(None, (*among, like)):
            is_known = other in self._recipes.owners and other not in self.contests
            is_alike = is_known and self._but_for_learning(other) == self._but_for_learning(name)
            if is_alike and not self._learns(other):
                return other
        stated = {"like": name, "decode": {"learn_every": None}}
        self._recipes.add(f"{name}_frozen", stated, f"systems.{name}.decode.learn_every")
        return f"{name}_frozen"

    def add_sweep(self, table: str, sweep: Sweep) -> None:
        """Its systems, and the one that stands for whichever of them wins."""
        where = f"tables.{table}.sweep"
        self._recipes.require(sweep.system, f"{where}.system")
        names = []
        for point in sweep.points(where):
            name = _name(sweep.system, _labels(point, sweep.settings))
            self._recipes.add(name, {**point.stated(), "like": sweep.system}, where)
            names.append(name)
        self._swept[table] = candidates = list(dict.fromkeys([sweep.system, *names]))
        winner = sweep.winner or f"{table}_winner"
        is_taken = winner in self._recipes.owners
        if is_taken and sweep.winner:
            raise UserError(f"{where}.winner: there is a system '{winner}' already. Rename one.")
        if not is_taken and (sweep.winner or self._can_choose(sweep)):
            self._recipes.add(winner, {"like": sweep.system, "seeds": []}, where)
            self.contests[winner] = Contest(candidates, sweep.by, where)
            self.winners[table] = winner

    def rows(self, table: str, sweep: Sweep) -> list[Row]:
        """Each shows the values that its system has, whether or not it states them."""
        return [
            Row(id=name, system=name, labels=_labels(self._recipes.complete(name), sweep.settings))
            for name in self._swept[table]
        ]

    def _learns(self, name: str) -> bool:
        return bool(self._recipes.complete(name).decode.learn_every)

    def _but_for_learning(self, name: str) -> Json:
        differing: Any = {"like": True, "decode": {"learn_every"}}
        return self._recipes.complete(name).model_dump(exclude=differing)

    def _can_choose(self, sweep: Sweep) -> bool:
        stated = self._recipes.copied(sweep.system).values
        has_dev = stated.get("dev") or stated.get("from")
        return bool(has_dev) and {"dev", "direction"}.isdisjoint(sweep.settings)

    def _by_seed(self, name: str) -> dict[int, str]:
        """A copy is fine-tuned from its parent's copy of the same seed, if there is one."""
        recipe, where = self._recipes.complete(name), f"systems.{name}.seeds"
        if len(set(recipe.seeds)) < len(recipe.seeds):
            raise UserError(f"{where}: a seed is there twice. Remove one.")
        parents = self.by_seed(recipe.parent) if recipe.parent else {}
        names = dict.fromkeys(recipe.seeds[:1], name)
        for seed in recipe.seeds[1:]:
            names[seed] = f"{name}_seed{seed}"
            parent = {"from": parents[seed]} if seed in parents else {}
            stated = {"like": name, "training": {"seed": seed}, **parent}
            self._recipes.add(names[seed], stated, where, f"made by the seeds of {name}")
        return names


def _labels(recipe: SystemRecipe, settings: Iterable[str]) -> dict[str, str]:
    labels, values = {}, recipe.model_dump(by_alias=True)
    values["decode"]["int8"] = recipe.decode.int8
    for path in settings:
        value: Any = values
        for key in path.split("."):
            value = (value or {}).get(key)
        labels[path] = _as_text(value)
    return labels


def _name(system: str, labels: dict[str, str]) -> str:
    words = (f"{key.rpartition('.')[2]}_{_as_name(text)}" for key, text in labels.items())
    return "_".join([system, *words])


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_as_text(v)}" for key, v in value.items() if v is not None)
    if isinstance(value, float):
        return f"{Decimal(str(value)).normalize():f}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _as_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", text.replace(".", "p"))[:40]
