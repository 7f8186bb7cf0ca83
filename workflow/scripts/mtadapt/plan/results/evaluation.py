"""Planning translations of test sets, and their scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from mtadapt.config.systems.retrievers import PrimingRetriever
from mtadapt.config.systems.system import AnySystem, OutsideSystem, System
from mtadapt.corpora.corpus import text_file
from mtadapt.errors import UserError
from mtadapt.installation import LEARNING_VERSION
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.models.retrieval import RetrievalPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.endpoints import AskForTestSpec
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec, LearningSettings
from mtadapt.stages.results import AdoptSpec, ScoreLabels, ScoreSpec
from mtadapt.stages.retrieval import ChooseThresholdSpec, CopyMatchesSpec, PrimeSpec, ScoreBandsSpec
from mtadapt.stages.sweeps import ChooseWinnerSpec, TakeTranslationSpec
from mtadapt.store.artefacts import Artefact, File, StoredFile, with_upstream

TRANSLATION = "translation.txt"


@dataclass(frozen=True)
class Evaluation:
    system: AnySystem
    test: str
    """As the user names it: a corpus, or a group with one corpus per direction."""
    corpus: str
    section: str | None = None
    """The section tag to put on every line, instead of its own."""

    @property
    def is_primed(self) -> bool:
        return isinstance(self.system, System) and self.system.retrievers.decoding is not None

    @property
    def learn_every(self) -> int | None:
        return self.system.decode.learn_every if isinstance(self.system, System) else None

    @property
    def stem(self) -> str:
        """Its place under `translations/` and `scores/`."""
        return ".".join(filter(None, [f"{self.system.name}/{self.test}", self.section]))

    @property
    def folder_name(self) -> str:
        return self.stem.replace("/", "_").replace(".", "_")


@dataclass
class EvaluationPlanner(Planner):
    sources: SourcePlanner
    corpora: CorpusPlanner
    retrieval: RetrievalPlanner
    models: ModelPlanner
    choice_of: Callable[[str], Artefact[ChooseWinnerSpec]]

    def find(
        self, system: AnySystem, test: str, section: str | None, where: str
    ) -> Evaluation | None:
        """None if the test set is for another direction, or an outside system lacks it."""
        corpus = self._corpus_for(system, test, where)
        if corpus is None:
            return None
        files = self.outputs(system) if isinstance(system, OutsideSystem) else {}
        if files and corpus not in files:
            return None
        return Evaluation(system, test, corpus, section)

    def outputs(self, system: OutsideSystem) -> dict[str, File]:
        """An outside system's files, by corpus."""
        files: dict[str, File] = {}
        for test, path in system.outputs.items():
            where = f"systems.{system.name}.outputs.{test}"
            corpus = self._corpus_for(system, test, where)
            if corpus is None:
                raise UserError(f"{where}: that is no test set for {'-'.join(system.langs)}.")
            files[corpus] = self.sources.file(path, where)
        return files

    def translation(self, evaluation: Evaluation) -> StoredFile:
        """Plan the file of a test set's translations, for a system of any kind."""
        system = evaluation.system
        if self.config.is_winner(system.name):
            return self._winning_translation(evaluation).file(TRANSLATION)
        if not isinstance(system, OutsideSystem):
            decode = self._learning if evaluation.learn_every else self.frozen
            return decode(evaluation).file(TRANSLATION)
        if system.matches_of:
            return self._copied_matches(evaluation, system.matches_of).file(TRANSLATION)
        corpus = self.corpora.with_sections(evaluation.corpus)
        outputs = self.outputs(system)[evaluation.corpus]
        spec = AdoptSpec(
            outputs=outputs, corpus=corpus, test=evaluation.test, source=system.langs[0]
        )
        return self.add(evaluation.folder_name, spec).file(TRANSLATION)

    def frozen(self, evaluation: Evaluation) -> Artefact[DecodeSpec]:
        """Plan a test set's translation by the model as it was trained."""
        system = evaluation.system
        assert not isinstance(system, OutsideSystem)
        if evaluation.learn_every:
            # The folder is named for what it holds.
            evaluation = replace(evaluation, test=f"{evaluation.test}_frozen")
        return self.decode(evaluation, system.retrievers.decoding, system.decode.min_sim)

    def decode(
        self,
        evaluation: Evaluation,
        retriever: PrimingRetriever | None,
        min_sim: float | Literal["auto"] | None = None,
    ) -> Artefact[DecodeSpec]:
        system = evaluation.system
        assert not isinstance(system, OutsideSystem)
        tagging, primed = self.models.input_tagging(system, evaluation.corpus), system.members[0]
        datastore, neighbours, priming, threshold = [], None, None, None
        if retriever:
            if min_sim == "auto":
                threshold, min_sim = self.threshold(primed), None
            datastore = self.retrieval.datastore(primed, retriever)
            neighbours = self.retrieval.of_sources(primed, retriever, evaluation.corpus)
            priming = self.retrieval.priming(primed, retriever, min_sim)
        kind = AskForTestSpec if primed.endpoint else DecodeSpec
        spec = kind(
            models=self.models.members(system),
            corpus=self.corpora.with_sections(evaluation.corpus),
            datastore=datastore,
            neighbours=neighbours,
            threshold=threshold,
            source=system.langs[0],
            tagging=tagging,
            section=evaluation.section if tagging.sections else None,
            headings=self.sources.sections_by_heading(system.langs),
            added_headings=dict(self.layers.user.headings),
            decoding=system.decode.decoding(),
            priming=priming,
            glossary=self.glossary(system),
            fast_path=self.layers.resources.fast_path,
        )
        return self.add(evaluation.folder_name, spec)

    def threshold(self, system: System) -> Artefact[ChooseThresholdSpec]:
        """Plan the choice, on the dev sets, of the similarity from which a line is primed."""
        retriever = system.retrievers.decoding
        assert retriever
        sets = [Evaluation(system, name, name) for name in system.dev]
        spec = ChooseThresholdSpec(
            primed=[
                self._primed_with(neighbours, evaluation, retriever)
                for neighbours in range(1, retriever.settings.m + 1)
                for evaluation in sets
            ],
            unprimed=[self.decode(evaluation, None).file(TRANSLATION) for evaluation in sets],
            neighbours=[self.retrieval.of_sources(system, retriever, d) for d in system.dev],
            dev=list(map(self.corpora.with_sections, system.dev)),
            target=system.langs[1],
        )
        return self.add(system.name, spec)

    def _primed_with(
        self, neighbours: int, evaluation: Evaluation, retriever: PrimingRetriever
    ) -> StoredFile:
        """A threshold leaves a line any number of its neighbours, so each number is tried."""
        spec = self.decode(evaluation, retriever).spec
        assert spec.priming
        priming = spec.priming.model_copy(update={"m": neighbours})
        name = f"{evaluation.folder_name}_m{neighbours}"
        return self.add(name, spec.model_copy(update={"priming": priming})).file(TRANSLATION)

    def bands(self, evaluation: Evaluation) -> Artefact[ScoreBandsSpec]:
        """Primes every line, whatever the threshold, so that any threshold can be read off."""
        system, user = evaluation.system, self.layers.user
        assert isinstance(system, System)
        primed = self.decode(evaluation, system.retrievers.decoding)
        assert primed.spec.neighbours
        unprimed = self.decode(evaluation, None).file(TRANSLATION)
        baseline = self.baseline_of(system)
        name = baseline.name if baseline else f"{system.name}, unprimed"
        spec = ScoreBandsSpec(
            primed=primed.file(TRANSLATION),
            unprimed=unprimed,
            baseline=self.translation(replace(evaluation, system=baseline))
            if baseline
            else unprimed,
            neighbours=primed.spec.neighbours,
            corpus=primed.spec.corpus,
            target=system.langs[1],
            labels={"baseline_system": name, "data": user.data, "budget": user.budget},
        )
        return self.add(evaluation.folder_name, spec)

    def baseline_of(self, system: System) -> System | None:
        """What a primed system is compared with, if not with itself unprimed."""
        retriever, where = system.retrievers.priming, f"systems.{system.name}.priming.baseline"
        name = retriever and (retriever.settings.baseline or retriever.encoder)
        if not name:
            return None
        baseline = self.systems.trained(name, where)
        if baseline.langs != system.langs:
            raise UserError(f"{where}: '{name}' has another direction. Name a system to compare.")
        return baseline

    def glossary(self, system: AnySystem) -> File | None:
        if isinstance(system, OutsideSystem) or not system.decode.glossary:
            return None
        where = f"systems.{system.name}.decode.glossary"
        return self.sources.file(system.decode.glossary, where)

    def references(self, evaluation: Evaluation) -> list[File]:
        """Those beside the test set's own. Each is a file, or another corpus."""
        corpus, lang = self.catalogue[evaluation.corpus], evaluation.system.langs[1]
        where, files = f"corpora.{evaluation.corpus}.references", list[File]()
        for name in corpus.references:
            if name in self.catalogue.corpora:
                if lang in self.corpora.langs(name):
                    files.append(self.corpora.with_sections(name).file(text_file(lang)))
            elif (
                "{lang}" in name
                or lang == (corpus.direction or "-".join(corpus.langs)).split("-")[-1]
            ):
                files.append(self.sources.file(name.replace("{lang}", lang), where))
        return files

    def score(self, evaluation: Evaluation) -> Artefact[ScoreSpec]:
        """Plan a translation's scores, and the count of its lines that training has seen."""
        system, user = evaluation.system, self.layers.user
        lineage = system.lineage()
        trained = (ancestor for ancestor in lineage if ancestor.is_trained_here)
        mixtures = list(dict.fromkeys(map(self.models.mixture, trained)))
        unprimed = [
            mixture.spec.mixture if isinstance(mixture.spec, PrimeSpec) else mixture
            for mixture in mixtures
        ]
        unprotected = (
            text
            for ancestor in self.corpora.unprotected(system, evaluation.corpus)
            if ancestor.is_trained_here
            for text in self.corpora.text_of(ancestor)
        )
        spec = ScoreSpec(
            translation=self.translation(evaluation),
            corpus=self.corpora.with_sections(evaluation.corpus),
            references=self.references(evaluation),
            mixtures=mixtures,
            unprimed_mixtures=[] if unprimed == mixtures else list(dict.fromkeys(unprimed)),
            unprotected_text=list(dict.fromkeys(unprotected)),
            langs=system.langs,
            pretrained=next(filter(None, (root.published_name for root in lineage)), None),
            labels=ScoreLabels(
                system=system.name,
                test=evaluation.test,
                section=evaluation.section,
                data=user.data,
                budget=user.budget,
            ),
        )
        return self.add(evaluation.folder_name, spec)

    def _learning(self, evaluation: Evaluation) -> Artefact[DecodeSpec]:
        system, frozen = evaluation.system, self.frozen(evaluation).spec
        assert isinstance(system, System) and system.decode.learn_every
        learning = {
            "learning": LearningSettings(every=system.decode.learn_every, version=LEARNING_VERSION),
            "dev": list(map(self.corpora.with_sections, system.dev)),
            "rehearsal": self.rehearsal(system),
        }
        return self.add(evaluation.folder_name, frozen.model_copy(update=learning))

    def rehearsal(self, system: System) -> list[CorpusInput]:
        """Plan the training text that a system mixes with corrections: what people translated."""
        return [
            text
            for name, text in zip(system.train, self.corpora.text_of(system), strict=True)
            if not self.catalogue.origin(name).back_translated
            if not any(isinstance(job.spec, BacktranslateSpec) for job in with_upstream([text]))
        ]

    def _copied_matches(self, evaluation: Evaluation, primed: System) -> Artefact[CopyMatchesSpec]:
        retriever = primed.retrievers.decoding
        assert retriever
        spec = CopyMatchesSpec(
            datastore=list(self.retrieval.texts(primed, retriever).values()),
            neighbours=self.retrieval.of_sources(primed, retriever, evaluation.corpus),
            target=primed.langs[1],
        )
        return self.add(evaluation.folder_name, spec)

    def _winning_translation(self, evaluation: Evaluation) -> Artefact[TakeTranslationSpec]:
        winner = evaluation.system.name
        rivals = (replace(evaluation, system=system) for system in self.config.candidates(winner))
        translations = list(map(self.translation, rivals))
        spec = TakeTranslationSpec(choice=self.choice_of(winner), candidates=translations)
        return self.add(evaluation.folder_name, spec)

    def _corpus_for(self, system: AnySystem, test: str, where: str) -> str | None:
        fitting = []
        for name in self.catalogue.expand([test], where):
            corpus = self.catalogue[name]
            if corpus.role == "train":
                raise UserError(f"{where}: '{name}' is training text. Give it `role: test`.")
            has_langs = set(self.corpora.langs(name)) == set(system.langs)
            if has_langs and corpus.direction in (None, "-".join(system.langs)):
                fitting.append(name)
        if len(fitting) > 1:
            raise UserError(f"{where}: '{test}' holds {' and '.join(fitting)}. Name one of them.")
        return next(iter(fitting), None)
