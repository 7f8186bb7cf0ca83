"""Corpora that the user must obtain: which are missing, and going on without some."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mtadapt.config.layers import Layers
from mtadapt.config.locations import files_at, locations
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.errors import UserError

# The keys of a recipe or table whose values name corpora, groups, systems or vocabularies.
_NAMING_KEYS = {
    *("from", "like", "train", "dev", "vocabulary", "members", "encoder", "store", "to"),
    *("learn_from", "with", "queries", "seed", "systems", "system", "tests", "test"),
    *("corpus", "corpora"),
}


class Mentions:
    """What names what. This is known before any name is resolved, and errs towards more."""

    def __init__(
        self, layers: Layers, corpora: Mapping[str, CorpusRecipe], groups: Mapping[str, list[str]]
    ) -> None:
        self._named: dict[str, set[str]] = defaultdict(set)
        self.roots = {name for study in layers.studies.values() for name in study.protect}
        for name, corpus in corpora.items():
            self._named[name].update(_names(corpus.stated()))
        for name, members in groups.items():
            self._named[name].update(members)
        for owner, layer in layers.by_owner():
            recipes = [
                *((name, recipe.stated()) for name, recipe in layer.systems.items()),
                *((name, recipe.stated()) for name, recipe in layer.vocabularies.items()),
                *((f"table {name}", table) for name, table in layer.tables.items()),
            ]
            for name, recipe in recipes:
                self._named[name].update(_names(recipe))
                self.roots.add(name)
            if owner != "data":
                self.roots.update(layer.corpora)

    def behind(self, names: Iterable[str]) -> set[str]:
        pending = list(names)
        for name in pending:
            pending += self._named[name].difference(pending)
        return set(pending)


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


def sources_of(corpus: CorpusRecipe) -> list[list[str]]:
    """The lists of corpora without any one of which a derived corpus cannot be made."""
    lists = [
        [corpus.select.corpus] if corpus.select else [],
        *([corpus.retrieve.pool, corpus.retrieve.queries] if corpus.retrieve else []),
        *([corpus.rank.pool, corpus.rank.seed] if corpus.rank else []),
        corpus.translate.corpora if corpus.translate else [],
    ]
    return list(filter(None, lists))


def _names(value: Any, is_named: bool = False) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _names(item, is_named or key in _NAMING_KEYS)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _names(item, is_named)
    elif is_named and isinstance(value, str):
        yield value
