"""Planning vocabularies, and the corpora that they encode."""

from collections.abc import Sequence

from mtadapt.encoding.symbols import FILES
from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner, langs_of
from mtadapt.plan.layers import Layers
from mtadapt.plan.schema.base import overlay
from mtadapt.plan.schema.systems import Subwords, Vocabulary
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.system import System
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


class VocabularyPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        sources: SourcePlanner,
        corpora: CorpusPlanner,
        store: Store,
    ) -> None:
        self._layers = layers
        self._catalogue = catalogue
        self._sources = sources
        self._corpora = corpora
        self._store = store
        self._by_system: dict[str, Artefact] = {}

    def named(self, name: str, where: str) -> Artefact:
        stated = {
            owner: layer.vocabularies[name].stated()
            for owner, layer in self._layers.by_owner()
            if name in layer.vocabularies
        }
        if not stated:
            known = {known for _, layer in self._layers.by_owner() for known in layer.vocabularies}
            raise UserError(f"{where}: {unknown('vocabulary', name, known)}")
        users = self._layers.user.vocabularies.get(name, Vocabulary()).stated()
        recipe = Vocabulary(**overlay(*stated.values(), self._for_all(), users))
        if recipe.dictionary or recipe.sentencepiece or recipe.bpe_codes:
            return self._import(name, recipe)
        scope = self._catalogue.scope(next(iter(stated)))
        where = f"vocabularies.{name}.learn_from"
        return self._learn(
            name, recipe, self._corpora.training_text(recipe.learn_from, [], scope, where)
        )

    def of(self, system: System) -> Artefact:
        first = system.lineage()[0]
        if first.name not in self._by_system:
            self._by_system[first.name] = (
                self.named(first.vocabulary, f"systems.{first.name}.vocabulary")
                if first.vocabulary
                else self._learn(
                    first.name, Subwords(**self._for_all()), self._corpora.text_of(first)
                )
            )
            _check_fits(self._by_system[first.name], first)
        return self._by_system[first.name]

    def encoded(self, name: str, text: Artefact, system: System) -> Artefact:
        return self._store.add(
            "encode", name, {}, {"corpus": [text], "vocabulary": [self.of(system)]}
        )

    def _for_all(self) -> Json:
        return overlay(self._layers.budget.subwords.stated(), self._layers.user.subwords.stated())

    def _import(self, name: str, recipe: Vocabulary) -> Artefact:
        where = f"vocabularies.{name}"
        if not recipe.dictionary or bool(recipe.sentencepiece) == bool(recipe.bpe_codes):
            raise UserError(f"{where}: give `dictionary`, and `sentencepiece` or `bpe_codes`.")
        key = "bpe_codes" if recipe.bpe_codes else "sentencepiece"
        stated = {"dictionary": recipe.dictionary, key: getattr(recipe, key)}
        langs = sorted({lang for by in stated.values() if isinstance(by, dict) for lang in by})
        inputs: dict[str, list[Input]] = {}
        for role, paths in stated.items():
            if isinstance(paths, dict) and (len(langs) != 2 or len(paths) != 2):
                raise UserError(f"{where}.{role}: give one file, or one for each of two languages.")
            each = [paths[lang] for lang in langs] if isinstance(paths, dict) else [paths] * 2
            inputs[role] = [self._sources.file(path, f"{where}.{role}") for path in each]
        is_joint = all(first.key == second.key for first, second in inputs.values())
        if is_joint:
            inputs = {role: files[:1] for role, files in inputs.items()}
        settings = {"method": f"imported_{key}", "separate": None if is_joint else langs}
        return self._store.add("import_vocabulary", name, settings, inputs)

    def _learn(self, name: str, recipe: Subwords, corpora: list[Artefact]) -> Artefact:
        method = None if recipe.method == "sentencepiece" else recipe.method
        langs = sorted({lang for corpus in corpora for lang in langs_of(corpus)})
        settings = {
            "size": recipe.size,
            "sample": recipe.lines_sampled,
            "method": method,
            "separate": None if recipe.joint else langs,
        }
        return self._store.add("vocabulary", name, settings, {"corpora": corpora})


def files_of(vocabulary: Artefact, langs: Sequence[str] = ()) -> list[str]:
    names = FILES[vocabulary.settings.get("method", "sentencepiece")]
    if separate := vocabulary.settings.get("separate"):
        return [f"{lang}/{name}" for lang in langs or separate for name in names]
    return names


def _check_fits(vocabulary: Artefact, system: System) -> None:
    if not (separate := vocabulary.settings.get("separate")):
        return
    where = f"systems.{system.name}"
    if missing := [lang for lang in system.langs if lang not in separate]:
        raise UserError(
            f"{where}.vocabulary: '{system.vocabulary}' has no '{missing[0]}' side. "
            "Add one to its `learn_from`, or to its files."
        )
    if system.architecture and system.architecture.tie == "all":
        raise UserError(
            f"{where}: `tie: all` needs one vocabulary for both languages, but this one has "
            "`joint: false`. Name an architecture with `tie: decoder` or `none`."
        )
