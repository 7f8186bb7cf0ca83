"""Planning translations of test sets, and their scores."""

from dataclasses import dataclass
from typing import Literal

from mtadapt.config.systems.retrievers import Retriever
from mtadapt.config.systems.system import OutsideSystem, System, Translating
from mtadapt.corpora.corpus import text_file
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.stages.models import DecodeSpec
from mtadapt.stages.results import AdoptSpec, ScoreLabels, ScoreSpec
from mtadapt.stages.retrieval import ChooseThresholdSpec, PrimeSpec
from mtadapt.store.artefacts import Artefact, File, StoredFile


@dataclass(frozen=True)
class Evaluation:
    system: Translating | OutsideSystem
    test: str
    """As the user names it: a corpus, or a group with one corpus per direction."""
    corpus: str
    section: str | None = None
    """The section tag to put on every line, instead of its own."""

    @property
    def is_primed(self) -> bool:
        return isinstance(self.system, System) and self.system.retrievers.decoding is not None

    @property
    def stem(self) -> str:
        """Its place under `translations/` and `scores/`."""
        return ".".join(filter(None, [f"{self.system.name}/{self.test}", self.section]))

    @property
    def folder_name(self) -> str:
        return self.stem.replace("/", "_").replace(".", "_")


class EvaluationPlanner(Planner):
    def find(
        self, system: Translating | OutsideSystem, test: str, section: str | None, where: str
    ) -> Evaluation | None:
        """None if the test set is for another direction, or an outside system lacks it."""
        corpus = self._corpus_for(system, test, where)
        if corpus is None:
            return None
        if isinstance(system, OutsideSystem) and corpus not in self.outputs(system):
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
            files[corpus] = self.plan.sources.file(path, where)
        return files

    def translation(self, evaluation: Evaluation) -> StoredFile:
        system = evaluation.system
        if self.plan.winners.is_winner(system.name):
            return self.plan.winners.translation(evaluation).file("translation.txt")
        if not isinstance(system, OutsideSystem):
            decoded = self.decode(evaluation, system.retrievers.decoding, system.decode.min_sim)
            return decoded.file("translation.txt")
        corpus = self.plan.corpora.with_sections(evaluation.corpus)
        outputs = self.outputs(system)[evaluation.corpus]
        spec = AdoptSpec(
            outputs=outputs, corpus=corpus, test=evaluation.test, source=system.langs[0]
        )
        return self.add(evaluation.folder_name, spec).file("translation.txt")

    def decode(
        self,
        evaluation: Evaluation,
        retriever: Retriever | None,
        min_sim: float | Literal["auto"] | None = None,
    ) -> Artefact[DecodeSpec]:
        plan, system = self.plan, evaluation.system
        assert not isinstance(system, OutsideSystem)
        tagging, primed = plan.models.input_tagging(system, evaluation.corpus), system.members[0]
        threshold = None
        if min_sim == "auto":
            threshold, min_sim = retriever and plan.priming.threshold(primed), None
        spec = DecodeSpec(
            models=plan.models.members(system),
            corpus=plan.corpora.with_sections(evaluation.corpus),
            datastore=plan.retrieval.datastore(primed, retriever) if retriever else [],
            neighbours=retriever
            and plan.retrieval.of_sources(primed, retriever, evaluation.corpus),
            threshold=threshold,
            source=system.langs[0],
            tagging=tagging,
            section=evaluation.section if tagging.sections else None,
            headings=plan.sources.sections_by_heading(system.langs),
            decoding=system.decode.decoding(),
            priming=retriever and plan.retrieval.priming(primed, retriever, min_sim),
            glossary=self.glossary(system),
            fast_path=self.layers.resources.fast_path,
        )
        return self.add(evaluation.folder_name, spec)

    def threshold(self, system: System) -> Artefact[ChooseThresholdSpec]:
        return self.plan.priming.threshold(system)

    def glossary(self, system: Translating | OutsideSystem) -> File | None:
        if isinstance(system, OutsideSystem) or not system.decode.glossary:
            return None
        where = f"systems.{system.name}.decode.glossary"
        return self.plan.sources.file(system.decode.glossary, where)

    def references(self, evaluation: Evaluation) -> list[File]:
        """Those beside the test set's own. Each is a file, or another corpus."""
        corpus, lang = self.catalogue[evaluation.corpus], evaluation.system.langs[1]
        where, files = f"corpora.{evaluation.corpus}.references", list[File]()
        for name in corpus.references:
            if name in self.catalogue.corpora:
                if lang in self.plan.corpora.langs(name):
                    files.append(self.plan.corpora.with_sections(name).file(text_file(lang)))
            elif (
                "{lang}" in name
                or lang == (corpus.direction or "-".join(corpus.langs)).split("-")[-1]
            ):
                files.append(self.plan.sources.file(name.replace("{lang}", lang), where))
        return files

    def unprotected(self, evaluation: Evaluation) -> list[System]:
        """List the systems behind a score that were not cleaned against its test set."""
        if isinstance(system := evaluation.system, OutsideSystem):
            return []
        names = self.plan.corpora.unprotected(system, evaluation.corpus)
        return [ancestor for ancestor in system.lineage() if ancestor.name in names]

    def score(self, evaluation: Evaluation) -> Artefact[ScoreSpec]:
        system, user = evaluation.system, self.layers.user
        lineage = [] if isinstance(system, OutsideSystem) else system.lineage()
        trained = (own for own in lineage if own.is_trained_here)
        mixtures = list(dict.fromkeys(map(self.plan.models.mixture, trained)))
        unprimed = [
            own.spec.mixture if isinstance(own.spec, PrimeSpec) else own for own in mixtures
        ]
        unprotected = (
            text
            for ancestor in self.unprotected(evaluation)
            if ancestor.is_trained_here
            for text in self.plan.corpora.text_of(ancestor)
        )
        spec = ScoreSpec(
            translation=self.translation(evaluation),
            corpus=self.plan.corpora.with_sections(evaluation.corpus),
            references=self.references(evaluation),
            mixtures=mixtures,
            unprimed_mixtures=[] if unprimed == mixtures else list(dict.fromkeys(unprimed)),
            unprotected_text=list(dict.fromkeys(unprotected)),
            langs=system.langs,
            pretrained=next((own.pretrained.name for own in lineage if own.pretrained), None),
            labels=ScoreLabels(
                system=system.name,
                test=evaluation.test,
                section=evaluation.section,
                data=user.data,
                budget=user.budget,
            ),
        )
        return self.add(evaluation.folder_name, spec)

    def _corpus_for(self, system: Translating | OutsideSystem, test: str, where: str) -> str | None:
        fitting = []
        for name in self.catalogue.expand([test], where):
            corpus = self.catalogue[name]
            if corpus.role == "train":
                raise UserError(f"{where}: '{name}' is training text. Give it `role: test`.")
            has_langs = set(self.plan.corpora.langs(name)) == set(system.langs)
            if has_langs and corpus.direction in (None, "-".join(system.langs)):
                fitting.append(name)
        if len(fitting) > 1:
            raise UserError(f"{where}: '{test}' holds {' and '.join(fitting)}. Name one of them.")
        return next(iter(fitting), None)
