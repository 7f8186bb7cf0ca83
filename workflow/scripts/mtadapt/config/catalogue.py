"""The corpora and groups that a config names."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mtadapt.config import supply
from mtadapt.config.layers import USER, Layers
from mtadapt.config.locations import locations
from mtadapt.config.schema.base import overlay, parse
from mtadapt.config.schema.corpora import ORIGINS, Cleaning, CorpusRecipe
from mtadapt.config.schema.references import references
from mtadapt.config.scope import Scope, UsersSet
from mtadapt.encoding.tags import Origin
from mtadapt.errors import UserError, unknown
from mtadapt.store.files import Json


class Catalogue:
    """Merges the layers' corpora and groups, and leaves out those that cannot be had."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self.owners: dict[str, str] = {}
        self.groups: dict[str, list[str]] = {}
        stated: dict[str, Json] = {}
        for owner, layer in layers.by_owner():
            for name, recipe in layer.corpora.items():
                if name in layer.groups:
                    raise UserError(f"'{name}' is both a corpus and a group. Rename one.")
                if name in stated and _only_amends(recipe, stated[name]):
                    stated[name] = overlay(stated[name], recipe)
                elif set(recipe) == {"path"} and stated.get(name, {}).get("obtain"):
                    stated[name] = {**stated[name], **recipe}
                else:
                    stated[name], self.owners[name] = recipe, owner
                    self.groups.pop(name, None)
            for name, members in layer.groups.items():
                self.groups[name] = members
                stated.pop(name, None)
        self._stated = stated
        self._fill_in_defaults()
        self.corpora: dict[str, CorpusRecipe] = {}
        for name, recipe in stated.items():
            corpus = parse(CorpusRecipe, recipe, f"corpora.{name}")
            self.corpora[name] = supply.from_mirror(name, corpus, layers.user.mirror)
        self.addresses = {
            address
            for name, corpus in self.corpora.items()
            for address in (locations(corpus, f"corpora.{name}") if corpus.url else ())
        }
        """Of all corpora, also those that are left out."""
        for name in self.groups:
            self.expand([name], f"groups.{name}")
        self._demand = supply.Demand(layers, self.corpora, self.groups)
        self.left_out = self.expand(layers.user.without, "without")
        self._leave_out(self.left_out)
        self._leave_out([name for name in self._without_sources() if self.owners[name] != USER])
        missing = {n: corpus for n, corpus in self.corpora.items() if supply.is_missing(n, corpus)}
        needed = self._demand.corpora() if missing else set()
        supply.refuse_missing(
            {name: missing[name] for name in missing if name in needed}, layers.user.without
        )
        self._leave_out(list(missing))

    def left_out_of(self, table: str) -> list[str]:
        """The corpora of `without` that this table would have used."""
        behind = self._demand.corpora(table) if self.left_out else set()
        return [name for name in self.left_out if name in behind]

    def _fill_in_defaults(self) -> None:
        for _, layer in reversed(list(self._layers.by_owner())):
            for group, defaults in layer.corpus_defaults.items():
                for name in self.expand([group], "corpus_defaults"):
                    self._stated[name] = overlay(defaults, self._stated[name])
        if direction := self._layers.user.direction:
            for name, recipe in self._stated.items():
                if recipe.keys() & {"path", "url", "synthetic"}:
                    self._stated[name] = {"langs": direction.split("-"), **recipe}

    @cached_property
    def in_use(self) -> set[str]:
        """The corpora that the config or its studies need, or all if they need none."""
        return self._demand.corpora() & set(self.corpora) or set(self.corpora)

    def _leave_out(self, names: list[str]) -> None:
        """Each becomes an empty group, and so does what is then derived from nothing."""
        while names:
            for name in names:
                del self.corpora[name], self._stated[name]
                self.groups[name] = []
            names = self._without_sources()

    def _without_sources(self) -> list[str]:
        return [
            name
            for name, corpus in self.corpora.items()
            if any(
                reference.kind == "corpus" and not self.expand(reference.names, f"corpora.{name}")
                for reference in references(corpus)
            )
        ]

    def __getitem__(self, name: str) -> CorpusRecipe:
        return self.corpora[name]

    def expand(self, names: Iterable[str], where: str) -> list[str]:
        """Replace groups by their corpora, keeping the first mention of each."""
        return list(dict.fromkeys(self._members(names, where, ())))

    def _members(self, names: Iterable[str], where: str, trail: tuple[str, ...]) -> Iterator[str]:
        for name in names:
            if name in trail:
                raise UserError(f"groups: {' -> '.join([*trail, name])} is a cycle. Break it.")
            if name in self.groups:
                yield from self._members(self.groups[name], where, (*trail, name))
            elif name in self._stated:
                yield name
            else:
                complaint = unknown("corpus or group", name, [*self._stated, *self.groups])
                if self._layers.user.data == "none" and self._layers.studies:
                    complaint += (
                        " With `data: none`, define a study's corpora or set `studies: []`."
                    )
                raise UserError(f"{where}: {complaint}")

    def scope(self, owner: str, for_user: bool = False) -> Scope:
        """That of a study, or else the user's. `for_user` adds the user's sets to a study's."""
        study = self._layers.studies.get(owner)
        cleaning = Cleaning(**self._layers.cleaning(owner).plain())
        if not study:
            return Scope(cleaning, frozenset(), self._users_sets)
        names = self.expand(study.protect, f"{owner}: protect")
        listed = frozenset(name for name in names if self[name].protect)
        # A study that the user gives its sets runs on the user's text.
        is_users = for_user or any(map(self._is_defined_by_user, study.protect))
        return Scope(cleaning, listed, self._users_sets if is_users else frozenset())

    def _is_defined_by_user(self, name: str) -> bool:
        return name in self._layers.user.groups or self.owners.get(name) == USER

    @cached_property
    def _users_sets(self) -> frozenset[UsersSet]:
        """The dev and test sets that the user defines, or that the user's tables score on."""
        scored = set()
        for name in self._layers.user.tables:
            table = self._layers.tables[name]
            in_columns = (column.test for column in table.columns.values() if column.test)
            tests = [*table.tests, *table.optional_tests, *in_columns]
            scored.update(self.expand(tests, f"tables.{name}"))
        return frozenset(
            UsersSet(name, self._stated_langs(name))
            for name in self.evaluation_sets()
            if self[name].protect and (self.owners[name] == USER or name in scored)
        )

    def _stated_langs(self, name: str) -> frozenset[str]:
        """Empty if only a model or a search tells them."""
        corpus = self[name]
        if corpus.langs or not corpus.select:
            return frozenset(corpus.langs)
        sources = self.expand([corpus.select.corpus], f"corpora.{name}.select.from")
        return self._stated_langs(sources[0]) if sources else frozenset()

    def origin(self, name: str) -> Origin:
        corpus = self[name]
        is_synthetic = corpus.back_translated or (corpus.translate and not corpus.translate.forward)
        return Origin(corpus.domain, corpus.tag or name, back_translated=bool(is_synthetic))

    def evaluation_sets(self) -> list[str]:
        return [name for name, corpus in self.corpora.items() if corpus.role != "train"]


def _only_amends(recipe: Json, earlier: Json) -> bool:
    """A recipe with a source of its own replaces the earlier one, whose file options are moot."""
    origins = set(recipe) & set(ORIGINS)
    return origins <= set(earlier) - {"path", "url"}
