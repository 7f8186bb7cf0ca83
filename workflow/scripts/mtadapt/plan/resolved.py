"""The config with every name resolved. It is complete before anything is planned."""

from pathlib import Path

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.cycles import check_for_cycles
from mtadapt.config.layers import USER, Layers
from mtadapt.config.schema.tables import Row, Table
from mtadapt.config.systems.resolving import Systems
from mtadapt.config.systems.system import System
from mtadapt.config.systems.variants import Variants


class ResolvedConfig:
    """The layers' corpora, systems and tables, which have been checked to fit together."""

    def __init__(self, layers: Layers, has_unasked_budget: bool) -> None:
        self.layers = layers
        self.has_unasked_budget = has_unasked_budget
        """Whether the budget is an earlier release's default, which serves only what is stored."""
        self.mirror = layers.user.mirror and str(Path(layers.user.mirror).expanduser())
        self.catalogue = catalogue = Catalogue(layers)
        self.systems = systems = Systems(layers, catalogue)
        self.variants = variants = Variants(systems.recipes)
        check_for_cycles(layers, catalogue, systems, {})
        for name, table in layers.tables.items():
            if table.sweep:
                variants.add_sweep(name, table.sweep)
        if variants.contests:
            check_for_cycles(layers, catalogue, systems, variants.contests)
        systems.recipes.add_study_parents(systems.lacks)
        self.tables = {
            name: self._with_frozen_rows(self._with_rows(name, table))
            for name, table in layers.tables.items()
        }
        for name in list(systems.owners):
            variants.runs(name)
        users_first = sorted(systems.owners, key=lambda name: systems.owners[name] != USER)
        self.named = {
            name: systems.get(name, "systems")
            for name in users_first
            if not systems.lacks(name) and not self.is_winner(name)
        }
        """The systems but for sweeps' winners and those left out: the user's, then the studies'."""
        self.trained = {n: system for n, system in self.named.items() if isinstance(system, System)}

    def is_winner(self, name: str) -> bool:
        return name in self.variants.contests

    def candidates(self, winner: str) -> list[System]:
        contest = self.variants.contests[winner]
        return [self.systems.trained(name, contest.where) for name in contest.candidates]

    def _with_rows(self, name: str, table: Table) -> Table:
        """Spell out a short form, whose first row is its baseline unless it names another."""
        where = f"tables.{name}"
        bound = [test for test in table.optional_tests if self.catalogue.expand([test], where)]
        table = table.model_copy(update={"tests": [*table.tests, *bound]})
        if table.rows:
            return table
        rows = [Row(id=system, system=system) for system in table.systems]
        if table.sweep:
            rows = self.variants.rows(name, table.sweep)
        baseline = table.baseline or rows[0].id
        if table.with_parent:
            first = self.systems.translating(rows[0].id, where).lineage()[0]
            if first.pretrained and first.name not in (row.id for row in rows):
                rows.insert(0, Row(id=first.name, system=first.name))
        return table.model_copy(update={"rows": rows, "baseline": baseline})

    def _with_frozen_rows(self, table: Table) -> Table:
        """Set each row that learns against its frozen system, which gets a row if it has none."""
        ids = {row.system: row.id for row in reversed(table.rows) if row.system and not row.show}
        rows = []
        for row in table.rows:
            frozen = row.system and not row.show and self.variants.frozen(row.system, ids)
            if not frozen:
                rows.append(row)
                continue
            if frozen not in ids:
                ids[frozen] = frozen
                rows.append(Row(id=frozen, system=frozen))
            has_its_own = row.baseline or row.id in table.controls
            rows.append(row if has_its_own else row.model_copy(update={"baseline": ids[frozen]}))
        # The first row of a short form is no baseline for its own frozen system.
        learners = {row.id: row.baseline for row in rows if row not in table.rows and row.baseline}
        baseline = learners.get(table.baseline, table.baseline) if table.baseline else None
        return table.model_copy(update={"rows": rows, "baseline": baseline})
