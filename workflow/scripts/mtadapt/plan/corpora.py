"""Planning corpora: imported or derived, then cleaned."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue, Scope
from mtadapt.plan.layers import Layers
from mtadapt.plan.schema.corpora import Retrieve, Select
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.system import System
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


def langs_of(corpus: Artefact) -> list[str]:
    """A step that does not state its languages keeps those of its first input."""
    return list(corpus.settings.get("langs") or langs_of(next(corpus.upstream())))


class CorpusPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        sources: SourcePlanner,
        store: Store,
        derive_by_model: Callable[[str], Artefact],
    ) -> None:
        self._catalogue = catalogue
        self._sources = sources
        self._store = store
        self._derive_by_model = derive_by_model
        self._language_ids = {
            name: recipe
            for _, layer in layers.by_owner()
            for name, recipe in layer.language_ids.items()
        }
        self.imported = cache(self._imported)
        self.whole = cache(self._whole)
        self._cleanings: dict[str, dict[tuple[Scope, str | None], Artefact]] = defaultdict(dict)

    def langs(self, name: str) -> list[str]:
        return langs_of(self.imported(name))

    def cleaned(self, name: str, scope: Scope, side: str | None = None) -> Artefact:
        if (scope, side) not in self._cleanings[name]:
            self._cleanings[name][scope, side] = self._cleaned(name, scope, side)
        return self._cleanings[name][scope, side]

    def cleanings_of(self, name: str) -> list[Artefact]:
        """Every one that has been asked for."""
        return list(dict.fromkeys(self._cleanings[name].values()))

    def surveyed(self, name: str) -> Artefact:
        return self._store.add("survey", name, {}, {"corpus": [self.whole(name)]})

    def id_lists(self, sets: list[str]) -> list[Input]:
        """The files of further documents that these dev and test sets protect."""
        return [
            self._sources.file(ids, f"corpora.{name}.protected_ids")
            for name in sets
            if (ids := self._catalogue[name].protected_ids)
        ]

    def training_text(
        self, names: list[str], langs: list[str], scope: Scope, where: str, one_side: bool = False
    ) -> list[Artefact]:
        """Clean each corpus behind `names`, all of which must be training text in `langs`.

        With `one_side`, a parallel corpus's other side is left out, and so are its faults.
        """
        corpora = self._catalogue.expand(names, where)
        for name in corpora:
            if (role := self._catalogue[name].role) != "train":
                raise UserError(
                    f"{where}: '{name}' has `role: {role}`, so it cannot be trained on."
                )
            self.require_langs(name, langs, where)
        if not corpora:
            raise UserError(f"{where}: this names no corpus.")
        return [
            self.cleaned(name, scope, langs[0] if one_side and len(self.langs(name)) > 1 else None)
            for name in corpora
        ]

    def text_of(self, system: System) -> list[Artefact]:
        """One for each corpus of `system.train`."""
        if system.checkpoint:
            return []
        where = f"systems.{system.name}.train"
        return self.training_text(system.train, list(system.langs), system.scope, where)

    def most_lines(self, name: str) -> int | None:
        """From the declared sizes, as the plan is made before any corpus is read."""
        corpus = self._catalogue[name]
        if corpus.translate and not corpus.size:
            named = corpus.translate.corpora
        elif corpus.rank and not corpus.size:
            named = corpus.rank.pool
        elif corpus.select and not corpus.size:
            named = [corpus.select.corpus]
        else:
            return corpus.size
        sizes = [self.most_lines(source) for source in self._catalogue.expand(named, name)]
        if None in sizes:
            return None
        total = sum(filter(None, sizes))
        return min(total, (corpus.select and corpus.select.sample) or total)

    def require_langs(self, name: str, langs: list[str], where: str) -> None:
        if missing := [lang for lang in langs if lang not in self.langs(name)]:
            monolingual = len(self.langs(name)) == 1 and len(langs) == 2
            advice = "Monolingual text must first be back-translated, with `translate:`."
            raise UserError(
                f"{where}: corpus '{name}' has no '{missing[0]}' side. "
                f"{advice if monolingual else 'Check its `langs`.'}"
            )

    def _imported(self, name: str) -> Artefact:
        """The corpus before any filter, be it read or derived."""
        corpus = self._catalogue[name]
        if corpus.select:
            return self._select(name, corpus.select)
        if corpus.retrieve:
            return self._retrieve(name, corpus.retrieve)
        if corpus.translate or corpus.rank:
            return self._derive_by_model(name)
        return self._sources.imported(name, corpus)

    def _whole(self, name: str) -> Artefact:
        """Still before any filter, but with its sections."""
        if self._catalogue[name].is_derived:
            return self.imported(name)
        return self._sources.with_sections(name, self.imported(name))

    def _cleaned(self, name: str, scope: Scope, side: str | None) -> Artefact:
        corpus, langs = self._catalogue[name], [side] if side else self.langs(name)
        settings: Json = {"langs": langs if side else None}
        protected = [n for n in scope.protected if set(self.langs(n)) & set(langs)]
        inputs: dict[str, list[Input]] = {
            "corpus": [self.whole(name)],
            "protected": _by_key([self.whole(n) for n in protected]),
            "protected_ids": _by_key(self.id_lists(protected)),
        }
        # Their real text has passed the filters. A machine's side can still hit a test sentence.
        if corpus.is_made_of_clean_text:
            return self._store.add("clean", name, settings, inputs)
        if scope.cleaning.language:
            inputs["language_id"] = [self._language_id(name)]
        settings |= scope.cleaning.model_dump(exclude={"language", "count"})
        settings["in_tokens"] = scope.cleaning.count == "tokens" or None
        return self._store.add("clean", name, settings, inputs)

    def _language_id(self, corpus_name: str) -> Input:
        corpus = self._catalogue[corpus_name]
        if corpus.select and "language_id" not in corpus.model_fields_set:
            return self._language_id(self._selected_from(corpus_name, corpus.select))
        name = corpus.language_id
        if name not in self._language_ids:
            complaint = unknown("language identifier", name, self._language_ids)
            raise UserError(f"corpora.{corpus_name}.language_id: {complaint}")
        recipe, where = self._language_ids[name], f"language_ids.{name}"
        if recipe.model:
            return self._sources.file(recipe.model, f"{where}.model")
        names = self._catalogue.expand(recipe.learn_from, f"{where}.learn_from")
        if any(self._catalogue[n].is_derived for n in names):
            raise UserError(f"{where}.learn_from: name only corpora that are read from files.")
        corpora = [self.imported(n) for n in names]
        return self._store.add("language_id", name, {}, {"corpora": corpora}).file("model.bin")

    def _selected_from(self, name: str, recipe: Select) -> str:
        where = f"corpora.{name}.select.from"
        names = self._catalogue.expand([recipe.corpus], where)
        if len(names) != 1:
            raise UserError(f"{where}: name one corpus, not a group.")
        return names[0]

    def _select(self, name: str, recipe: Select) -> Artefact:
        source = self._selected_from(name, recipe)
        langs = self._catalogue[name].langs or self.langs(source)
        self.require_langs(source, langs, f"corpora.{name}.select.from")
        settings = {
            "langs": langs,
            **recipe.model_dump(exclude={"corpus"}),
            "prose": recipe.prose or None,
            "held_out_as": recipe.hold_out and self._catalogue[name].role,
        }
        return self._store.add("select", name, settings, {"corpus": [self.whole(source)]})

    def _retrieve(self, name: str, recipe: Retrieve) -> Artefact:
        where, scope = (
            f"corpora.{name}.retrieve",
            self._catalogue.scope(self._catalogue.owners[name]),
        )
        queries = self.training_text(recipe.queries, [recipe.lang], scope, f"{where}.queries")
        pool = self.training_text(recipe.pool, [recipe.lang], scope, f"{where}.from")
        langs = self._catalogue[name].langs or langs_of(pool[0])
        for member in self._catalogue.expand(recipe.pool, where):
            self.require_langs(member, langs, f"{where}.from")
        settings = {"langs": langs, "lang": recipe.lang, "hits": recipe.hits}
        return self._store.add("retrieve", name, settings, {"pool": pool, "queries": queries})


def _by_key(inputs: list[Input]) -> list[Input]:
    """Order a set by content, so that names and config order change no key."""
    return [item for _, item in sorted({item.key: item for item in inputs}.items())]
