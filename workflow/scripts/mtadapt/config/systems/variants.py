"""The systems that a list of seeds or a sweep stands for."""

import re
from functools import cache
from typing import Any

from mtadapt.config.schema.base import parse
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.schema.tables import Row, Sweep
from mtadapt.config.systems.recipes import Recipes
from mtadapt.errors import UserError


class Variants:
    def __init__(self, recipes: Recipes) -> None:
        self._recipes = recipes
        self.by_seed = cache(self._by_seed)

    def runs(self, name: str) -> list[str]:
        """The system, which has its first seed, then a copy for each further seed."""
        return list(self.by_seed(name).values()) or [name]

    def swept(self, sweep: Sweep, where: str) -> list[Row]:
        self._recipes.require(sweep.system, f"{where}.system")
        path = sweep.setting.split(".")
        if path[0] in ("like", "from", "members", "seeds", "needs", "outputs"):
            raise UserError(f"{where}.setting: `{path[0]}` cannot be swept. List the systems.")
        rows = [Row(id=sweep.system, system=sweep.system)]
        for value in sweep.values:
            nested: Any = value
            for key in reversed(path):
                nested = {key: nested}
            stated = parse(SystemRecipe, nested, where).stated()
            name = f"{sweep.system}_{path[-1]}_{_as_name(value)}"
            self._recipes.add(name, {**stated, "like": sweep.system}, where, f"made by {where}")
            rows.append(Row(id=name, system=name, labels={sweep.setting: _as_text(value)}))
        return rows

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


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _as_name(value: Any) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", _as_text(value).replace(".", "p"))[:40]
