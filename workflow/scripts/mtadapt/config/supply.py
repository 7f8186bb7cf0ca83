"""Corpora that the user must obtain: which are missing, and going on without some."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from mtadapt.config.layers import DATA, Layers
from mtadapt.config.locations import files_at, locations
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.config.schema.references import references
from mtadapt.errors import UserError

_Node = tuple[str, str]
"""A kind of recipe, and a name."""


class Demand:
    """Which corpora the config needs. Names are not resolved yet, so this errs towards more."""

    def __init__(
        self, layers: Layers, corpora: Mapping[str, CorpusRecipe], groups: Mapping[str, list[str]]
    ) -> None:
        self._needs: dict[_Node, set[_Node]] = defaultdict(set)
        for name, corpus in corpora.items():
            self._needs["corpus", name] = _needed_by(corpus)
        for name, members in groups.items():
            self._needs["corpus", name] = {("corpus", member) for member in members}
        for owner, layer in layers.by_owner():
            for name, system in layer.systems.items():
                self._needs["system", name] |= _needed_by(system)
            for name, vocabulary in layer.vocabularies.items():
                self._needs["vocabulary", name] |= _needed_by(vocabulary)
            if owner != DATA:
                self._needs["layer", owner] = {("corpus", name) for name in layer.corpora}
        for name, study in layers.studies.items():
            self._needs["layer", name] |= {("corpus", corpus) for corpus in study.protect}
        for name, table in layers.tables.items():
            points = table.sweep.points(f"tables.{name}.sweep") if table.sweep else []
            self._needs["table", name] = _needed_by(table, *points)

    def corpora(self, table: str | None = None) -> set[str]:
        """Those behind one table, or else behind anything."""
        reached = [("table", table)] if table else [n for n in self._needs if n[0] != "corpus"]
        for node in reached:
            reached += self._needs[node].difference(reached)
        return {name for kind, name in reached if kind == "corpus"}


def _needed_by(*recipes: BaseModel) -> set[_Node]:
    found = (reference for recipe in recipes for reference in references(recipe))
    return {(kind, name) for _, names, kind, needed in found if needed != "never" for name in names}


def is_missing(name: str, corpus: CorpusRecipe) -> bool:
    stated = locations(corpus, f"corpora.{name}")
    return bool(corpus.obtain and corpus.path) and not all(map(files_at, stated))


def from_mirror(name: str, corpus: CorpusRecipe, mirror: str | None) -> CorpusRecipe:
    """A corpus that is missing at its `path` may lie at that path in the mirror."""
    if not mirror or not isinstance(corpus.path, str) or not is_missing(name, corpus):
        return corpus
    mirrored = corpus.model_copy(update={"path": str(Path(mirror, corpus.path).expanduser())})
    return corpus if is_missing(name, mirrored) else mirrored


def refuse_missing(missing: Mapping[str, CorpusRecipe], without: list[str]) -> None:
    if missing:
        lines = "".join(
            f"\n  {name}: {' and '.join(locations(corpus, name))}\n      {corpus.obtain}"
            for name, corpus in missing.items()
        )
        raise UserError(
            f"These corpora cannot be downloaded for you, and are missing:{lines}\n"
            "Put each at that path, or give it another `path` under `corpora:`. To go on without "
            f"some, name them in the config; the tables will say so:\n"
            f"  without: [{', '.join([*without, *missing])}]"
        )
