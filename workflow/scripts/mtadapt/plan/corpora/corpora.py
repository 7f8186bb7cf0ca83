"""Planning corpora: imported or derived, then cleaned."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from mtadapt.config.layers import USER
from mtadapt.config.locations import format_of
from mtadapt.config.schema.base import overlay
from mtadapt.config.schema.corpora import Cleaning, CorpusRecipe
from mtadapt.config.scope import Scope
from mtadapt.config.systems.system import AnySystem, System
from mtadapt.errors import UserError, require_known
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.aligning import AlignSpec, ComparingSpec, JoinAlignedSpec, RateSimilaritySpec
from mtadapt.stages.audit import SurveySpec
from mtadapt.stages.corpora import CleanSpec, LearnLanguageIdSpec, TransformSpec
from mtadapt.stages.kinds import CorpusInput, langs_of
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.files import Json
from mtadapt.store.specs import Input

Keyed = TypeVar("Keyed", bound=Input)
Comparing = TypeVar("Comparing", bound=ComparingSpec)
LID176, PY3LANGID = "lid176", "py3langid"
_NO_FILTERS = dict.fromkeys(Cleaning.model_fields)


@dataclass
class CorpusPlanner(Planner):
    sources: SourcePlanner
    pretrained: PretrainedPlanner
    derive: Callable[[str], CorpusInput]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.imported = cache(self._imported)
        """A corpus before any filter, be it read or derived."""
        self.with_sections = cache(self._with_sections)
        """After any transformation, and still before any filter."""
        self._cleanings: dict[str, dict[tuple[Scope, str | None], CorpusInput]] = defaultdict(dict)

    def langs(self, name: str) -> list[str]:
        return langs_of(self.imported(name))

    def cleaned(self, name: str, scope: Scope, side: str | None = None) -> CorpusInput:
        """Plan a corpus, or one side of it, filtered and rid of the sets that a scope protects."""
        if (scope, side) not in self._cleanings[name]:
            self._cleanings[name][scope, side] = self.add(name, self._cleaned(name, scope, side))
        return self._cleanings[name][scope, side]

    def as_first_used(self, name: str) -> CorpusInput:
        """Clean a corpus as the first system to use it does, or else as its study would."""
        for system in self.config.trained.values():
            stored = [n for retriever in system.retrievers.in_use() for n in retriever.datastore]
            if name in self.catalogue.expand([*system.train, *stored], system.name):
                return self.cleaned(name, system.scope)
        owner = self.catalogue.owners[name]
        if owner not in (USER, *self.layers.studies):
            owner = next(iter(self.layers.studies), USER)
        return self.cleaned(name, self.catalogue.scope(owner))

    def cleanings_of(self, name: str) -> list[CorpusInput]:
        """Every one that has been asked for."""
        return list(dict.fromkeys(self._cleanings[name].values()))

    def surveyed(self, name: str) -> Artefact[SurveySpec]:
        return self.add(name, SurveySpec(corpus=self.with_sections(name)))

    def similarities(self, name: str) -> list[Artefact[RateSimilaritySpec]]:
        return self._comparing(RateSimilaritySpec, name, self.with_sections(name))

    def id_lists(self, sets: list[str]) -> list[File]:
        """The files of further documents that these dev and test sets protect."""
        return [
            self.sources.file(ids, f"corpora.{name}.protected_ids")
            for name in sets
            if (ids := self.catalogue[name].protected_ids)
        ]

    def training_text(
        self,
        names: Sequence[str],
        langs: Sequence[str],
        scope: Scope,
        where: str,
        one_side: bool = False,
    ) -> list[CorpusInput]:
        """Clean each corpus behind `names`, all of which must be training text in `langs`.

        With `one_side`, a parallel corpus's other side is left out, and so are its faults.
        """
        corpora = self.catalogue.expand(names, where)
        for name in corpora:
            role = self.catalogue[name].role
            if role != "train":
                raise UserError(
                    f"{where}: '{name}' has `role: {role}`, so it cannot be trained on."
                )
            self.require_langs(name, langs, where)
        if not corpora:
            raise UserError(f"{where}: this names no corpus.")
        # Monolingual text serves the languages that it is used with, as in a vocabulary.
        served = {lang for name in corpora for lang in self.langs(name)}
        if len(served) > 1 and not one_side:
            scope = scope.within(served)
        return [
            self.cleaned(name, scope, langs[0] if one_side and len(self.langs(name)) > 1 else None)
            for name in corpora
        ]

    def text_of(self, system: System) -> list[CorpusInput]:
        """One for each corpus of `system.train`."""
        if not system.train:
            return []
        where = f"systems.{system.name}.train"
        return self.training_text(system.train, system.langs, system.scope, where)

    def unprotected(self, system: AnySystem, test: str) -> list[System]:
        """The systems behind this one whose training text or datastore may hold lines of a set.

        Nothing is known of the text of a model from elsewhere, so only its datastore counts.
        """
        holders = self._holders(test)
        return [
            ancestor
            for ancestor in system.lineage()
            if ancestor.is_trained_here or ancestor.retrievers.in_use()
            if ancestor.scope.protected.isdisjoint(holders)
        ]

    def _holders(self, name: str) -> list[str]:
        """The corpus, and those that hold all its lines."""
        sources = [] if self.catalogue[name].transform else self.selected_from(name)
        return [name, *(self._holders(sources[0]) if len(sources) == 1 else [])]

    def most_lines(self, name: str) -> int | None:
        """From the declared sizes, as the plan is made before any corpus is read."""
        corpus = self.catalogue[name]
        if corpus.size or corpus.retrieve or not corpus.pool:
            return corpus.size
        sizes = list(map(self.most_lines, self.catalogue.expand(corpus.pool, name)))
        if None in sizes:
            return None
        total = sum(filter(None, sizes))
        return min(total, (corpus.select and corpus.select.sample) or total)

    def require_langs(self, name: str, langs: Sequence[str], where: str) -> None:
        missing = [lang for lang in langs if lang not in self.langs(name)]
        if missing:
            monolingual = len(self.langs(name)) == 1 and len(langs) == 2
            advice = "Monolingual text must first be back-translated, with `translate:`."
            raise UserError(
                f"{where}: corpus '{name}' has no '{missing[0]}' side. "
                f"{advice if monolingual else 'Check its `langs`.'}"
            )

    def selected_from(self, name: str) -> list[str]:
        """The corpora behind its `select.from`, if it has one."""
        recipe, where = self.catalogue[name].select, f"corpora.{name}.select.from"
        names = self.catalogue.expand([recipe.corpus], where) if recipe else []
        if recipe and not names:
            raise UserError(f"{where}: this names no corpus.")
        return names

    def _imported(self, name: str) -> CorpusInput:
        if self.catalogue[name].is_derived:
            return self.derive(name)
        read = self.sources.imported(name, self.catalogue[name])
        if not self.catalogue[name].align:
            return read
        shards = self._comparing(AlignSpec, name, read)
        return self.add(name, JoinAlignedSpec(corpus=read, shards=shards))

    def _comparing(
        self, kind: type[Comparing], name: str, corpus: CorpusInput
    ) -> list[Artefact[Comparing]]:
        lineage, user = self._lineage(name), self.layers.user
        stated = next(filter(None, (source.sentence_model for source in lineage)), None)
        where = f"corpora.{name}.sentence_model" if stated else "sentence_model"
        files = self.pretrained.fetched(stated or user.sentence_model, where, True)
        in_int8 = (source.sentence_model_int8 for source in lineage)
        spec = kind(
            corpus=corpus,
            files=files,
            int8=next((given for given in in_int8 if given is not None), user.sentence_model_int8),
            mixed_precision=self.layers.resources.mixed_precision,
            shards=self.layers.resources.shards,
        )
        return self.add_shards(name, spec)

    def _lineage(self, name: str) -> list[CorpusRecipe]:
        """The corpus, and those that it is selected from, short of a group."""
        sources = self.selected_from(name)
        return [self.catalogue[name], *(self._lineage(sources[0]) if len(sources) == 1 else [])]

    def _with_sections(self, name: str) -> CorpusInput:
        marked = self.sources.with_sections(name, self.imported(name))
        function = self.catalogue[name].transform
        if not function:
            return marked
        code = self.sources.code(function, f"corpora.{name}.transform")
        return self.add(name, TransformSpec(corpus=marked, code=code, function=function))

    def _cleaned(self, name: str, scope: Scope, side: str | None) -> CleanSpec:
        langs, lineage = [side] if side else self.langs(name), self._lineage(name)
        if len(langs) > 1:
            scope = scope.within(langs)
        protected = [n for n in scope.protected if set(self.langs(n)) & set(langs)]
        # Such real text has passed the filters. A machine's side can still hit a test sentence.
        is_clean = self.catalogue[name].is_made_of_clean_text
        filters = overlay(
            _NO_FILTERS if is_clean else _default_filters(lineage[-1], name),
            {} if is_clean else scope.cleaning.stated(),
            *(corpus.cleaning.stated() for corpus in reversed(lineage)),
        )
        functions = filters.pop("filters") or ()
        if len(langs) == 1:
            filters["min_similarity"] = None
            # A filter of pairs takes two texts, so one language gets only filters of its own.
            stated = next(filter(None, (corpus.cleaning.filters for corpus in lineage)), ())
            functions = () if side else stated
        is_identified = filters.pop("language")
        model = self._fasttext_model(name) if is_identified else None
        return CleanSpec(
            corpus=self.with_sections(name),
            protected=_by_key([self.with_sections(n) for n in protected]),
            protected_ids=_by_key(self.id_lists(protected)),
            langs=langs if side else None,
            language_id=model,
            py3langid=bool(is_identified) and model is None,
            in_tokens=filters.pop("count") == "tokens",
            similarities=[] if filters["min_similarity"] is None else self.similarities(name),
            filters=tuple(functions),
            filter_code=[self.sources.code(function, "cleaning.filters") for function in functions],
            **filters,
        )

    def _fasttext_model(self, corpus_name: str) -> File | None:
        """The one that identifies the corpus's languages. None if py3langid does."""
        corpus = self.catalogue[corpus_name]
        if corpus.select and not corpus.language_id:
            return self._fasttext_model(self.selected_from(corpus_name)[0])
        name, layers = corpus.language_id, self.layers.by_owner()
        if name is None:
            # A user's text needs no download, unless their config says where lid.176 is.
            is_users = self.catalogue.owners[corpus_name] == USER
            name = PY3LANGID if is_users and LID176 not in self.layers.user.language_ids else LID176
        recipes = {n: recipe for _, layer in layers for n, recipe in layer.language_ids.items()}
        where = f"corpora.{corpus_name}.language_id"
        require_known("language identifier", name, [*recipes, PY3LANGID], where)
        if name not in recipes:
            return None
        recipe, where = recipes[name], f"language_ids.{name}"
        if recipe.model:
            return self.sources.file(recipe.model, f"{where}.model")
        names = self.catalogue.expand(recipe.learn_from, f"{where}.learn_from")
        if any(self.catalogue[n].is_derived for n in names):
            raise UserError(f"{where}.learn_from: name only corpora that are read from files.")
        spec = LearnLanguageIdSpec(corpora=list(map(self.imported, names)))
        return self.add(name, spec).file("model.bin")


def _default_filters(corpus: CorpusRecipe, name: str) -> Json:
    if (corpus.path or corpus.url) and format_of(corpus, f"corpora.{name}") == "tbx":
        # An abbreviation may stand beside its full term.
        return Cleaning(max_ratio=None).model_dump()
    return Cleaning().model_dump()


def _by_key(inputs: list[Keyed]) -> list[Keyed]:
    """Order a set by content, so that names and config order change no key."""
    return sorted({item.key: item for item in inputs}.values(), key=lambda item: item.key)
