"""Planning vocabularies, and the corpora that they encode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mtadapt.config.schema.systems import VocabularyRecipe
from mtadapt.config.systems.system import System
from mtadapt.encoding.symbols import FILES
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.endpoints import described_endpoint
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import (
    CutVocabularySpec,
    EncodeSpec,
    ExtendVocabularySpec,
    ImportVocabularySpec,
    LearnVocabularySpec,
)
from mtadapt.stages.kinds import CorpusInput, VocabularyInput, langs_of
from mtadapt.store.artefacts import Artefact, File


@dataclass
class VocabularyPlanner(Planner):
    sources: SourcePlanner
    pretrained: PretrainedPlanner
    corpora: CorpusPlanner
    _by_system: dict[str, VocabularyInput] = field(default_factory=dict)

    def named(self, name: str, where: str) -> VocabularyInput:
        owner = self.layers.require("vocabularies", "vocabulary", name, where)
        recipe = VocabularyRecipe(**self.layers.vocabulary(name).plain())
        if recipe.dictionary or recipe.sentencepiece or recipe.bpe_codes:
            return self._import(name, recipe)
        scope, where = self.catalogue.scope(owner), f"vocabularies.{name}.learn_from"
        texts = self.corpora.training_text(recipe.learn_from, [], scope, where)
        return self._learn(name, recipe, texts)

    def of(self, system: System) -> VocabularyInput:
        """Plan a system's vocabulary, be it learnt, imported or its parent's."""
        if system.name not in self._by_system:
            self._by_system[system.name] = self._of(system)
        return self._by_system[system.name]

    def cut(self, student: System) -> VocabularyInput:
        """Plan a student's part of its parent's pieces. A dev set adds none, so it stays fair."""
        assert student.parent
        spec = CutVocabularySpec(
            vocabulary=self.of(student.parent),
            tokeniser=self.of(student.lineage()[0]),
            corpora=sorted(set(self._training_text(student)), key=lambda corpus: corpus.key),
            separate=student.langs,
        )
        return self.add(student.name, spec)

    def encoded(
        self, texts: Mapping[str, CorpusInput], system: System
    ) -> list[Artefact[EncodeSpec]]:
        vocabulary = self.of(system)
        return [self.add(n, EncodeSpec(corpus=texts[n], vocabulary=vocabulary)) for n in texts]

    def _of(self, system: System) -> VocabularyInput:
        if system.endpoint:
            return self.add(system.name, described_endpoint(system))
        if system.pretrained:
            return self.pretrained.tokeniser(system, system.pretrained)
        if system.parent:
            inherited = self.cut(system) if system.student else self.of(system.parent)
            if system.declaration.extends_vocabulary:
                return self._extend(inherited, system)
            return inherited
        if system.vocabulary:
            vocabulary = self.named(system.vocabulary, f"systems.{system.name}.vocabulary")
        else:
            recipe = VocabularyRecipe(**self.layers.vocabulary(None).plain())
            vocabulary = self._learn(system.name, recipe, self.corpora.text_of(system))
        _check_fits(vocabulary, system)
        return vocabulary

    def _extend(self, inherited: VocabularyInput, system: System) -> VocabularyInput:
        """By the characters of all that the system trains or validates on. Never a test set's."""
        corpora = [*self._training_text(system), *map(self.corpora.with_sections, system.dev)]
        distinct = sorted(set(corpora), key=lambda corpus: corpus.key)
        spec = ExtendVocabularySpec(vocabulary=inherited, corpora=distinct, separate=system.langs)
        return self.add(system.name, spec)

    def _training_text(self, system: System) -> list[CorpusInput]:
        corpora = [] if system.adapt else self.corpora.text_of(system)
        for retriever in filter(None, (system.retrievers.priming, system.retrievers.adapting)):
            names, where = retriever.datastore, retriever.where
            corpora += self.corpora.training_text(names, system.langs, system.scope, where)
        return corpora

    def _import(self, name: str, recipe: VocabularyRecipe) -> VocabularyInput:
        where = f"vocabularies.{name}"
        if not recipe.dictionary or bool(recipe.sentencepiece) == bool(recipe.bpe_codes):
            raise UserError(f"{where}: give `dictionary`, and `sentencepiece` or `bpe_codes`.")
        key = "bpe_codes" if recipe.bpe_codes else "sentencepiece"
        stated = {"dictionary": recipe.dictionary, key: getattr(recipe, key)}
        langs = sorted({lang for by in stated.values() if isinstance(by, dict) for lang in by})
        inputs: dict[str, list[File]] = {}
        for role, paths in stated.items():
            if isinstance(paths, dict) and (len(langs) != 2 or len(paths) != 2):
                raise UserError(f"{where}.{role}: give one file, or one for each of two languages.")
            by_side = [paths[lang] for lang in langs] if isinstance(paths, dict) else [paths] * 2
            inputs[role] = [self.sources.file(path, f"{where}.{role}") for path in by_side]
        is_joint = all(first.key == second.key for first, second in inputs.values())
        if is_joint:
            inputs = {role: files[:1] for role, files in inputs.items()}
        separate = None if is_joint else langs
        spec = ImportVocabularySpec(method=f"imported_{key}", separate=separate, **inputs)
        return self.add(name, spec)

    def _learn(
        self, name: str, recipe: VocabularyRecipe, corpora: list[CorpusInput]
    ) -> VocabularyInput:
        langs = sorted({lang for corpus in corpora for lang in langs_of(corpus)})
        spec = LearnVocabularySpec(
            corpora=corpora,
            size=recipe.size,
            sample=recipe.lines_sampled,
            method=None if recipe.method == "sentencepiece" else recipe.method,
            separate=None if recipe.joint else langs,
        )
        return self.add(name, spec)


def files_of(vocabulary: VocabularyInput, langs: Sequence[str] = ()) -> list[str]:
    names = FILES[vocabulary.spec.method or "sentencepiece"]
    separate = vocabulary.spec.separate
    if separate:
        return [f"{lang}/{name}" for lang in langs or separate for name in names]
    return names


def _check_fits(vocabulary: VocabularyInput, system: System) -> None:
    separate = vocabulary.spec.separate
    if not separate:
        return
    where = f"systems.{system.name}"
    missing = [lang for lang in system.langs if lang not in separate]
    if missing:
        raise UserError(
            f"{where}.vocabulary: '{system.vocabulary}' has no '{missing[0]}' side. "
            "Add one to its `learn_from`, or to its files."
        )
    if system.architecture and system.architecture.tie == "all":
        raise UserError(
            f"{where}: `tie: all` needs one vocabulary for both languages, but this one has "
            "`joint: false`. Name an architecture with `tie: decoder` or `none`."
        )
