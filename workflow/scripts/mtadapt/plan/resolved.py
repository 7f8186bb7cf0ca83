"""The config with every name resolved. It is complete before anything is planned."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.cycles import check_for_cycles
from mtadapt.config.layers import USER, Layers
from mtadapt.config.schema.tables import Row, Table
from mtadapt.config.systems.resolving import Systems
from mtadapt.config.systems.system import AnySystem, System
from mtadapt.config.systems.variants import Variants


@dataclass(frozen=True)
class ResolvedConfig:
    layers: Layers
    catalogue: Catalogue
    systems: Systems
    variants: Variants
    tables: Mapping[str, Table]
    """With their rows spelt out."""
    named: Mapping[str, AnySystem]
    """The systems but for sweeps' winners and those left out: the user's, then the studies'."""
    has_unasked_budget: bool
    """Whether the budget is an earlier release's default, which serves only what is stored."""

    @classmethod
    def of(cls, layers: Layers, has_unasked_budget: bool) -> Self:
        """Resolve the layers' corpora, systems and tables, and check that they fit together."""
        catalogue = Catalogue(layers)
        systems = Systems(layers, catalogue)
        variants = Variants(systems.recipes)
        check_for_cycles(layers, catalogue, systems, {})
        for name, table in layers.tables.items():
            if table.sweep:
                variants.add_sweep(name, table.sweep)
        if variants.contests:
            check_for_cycles(layers, catalogue, systems, variants.contests)
        systems.recipes.add_study_parents(systems.lacks)
        tables = {
            name: _with_rows(name, table, catalogue, systems, variants)
            for name, table in layers.tables.items()
        }
        for name in list(systems.owners):
            variants.runs(name)
        users_first = sorted(systems.owners, key=lambda name: systems.owners[name] != USER)
        named = {
            name: systems.get(name, "systems")
            for name in users_first
            if not systems.lacks(name) and name not in variants.contests
        }
        return cls(layers, catalogue, systems, variants, tables, named, has_unasked_budget)

    @cached_property
    def trained(self) -> dict[str, System]:
        return {name: system for name, system in self.named.items() if isinstance(system, System)}

    @property
    def mirror(self) -> str | None:
        return self.layers.user.mirror and str(Path(self.layers.user.mirror).expanduser())

    def is_winner(self, name: str) -> bool:
        return name in self.variants.contests

    def candidates(self, winner: str) -> list[System]:
        contest = self.variants.contests[winner]
        return [self.systems.trained(name, contest.where) for name in contest.candidates]


def _with_rows(
    name: str, table: Table, catalogue: Catalogue, systems: Systems, variants: Variants
) -> Table:
    """Spell out a short form, whose first row is its baseline unless it names another."""
    where = f"tables.{name}"
    bound = [test for test in table.optional_tests if catalogue.expand([test], where)]
    table = table.model_copy(update={"tests": [*table.tests, *bound]})
    if table.rows:
        return table
    rows = [Row(id=system, system=system) for system in table.systems]
    if table.sweep:
        rows = variants.rows(name, table.sweep)
    baseline = table.baseline or rows[0].id
    if table.with_parent:
        first = systems.translating(rows[0].id, where).lineage()[0]
        if first.pretrained and first.name not in (row.id for row in rows):
            rows.insert(0, Row(id=first.name, system=first.name))
    return table.model_copy(update={"rows": rows, "baseline": baseline})
