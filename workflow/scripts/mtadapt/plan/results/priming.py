"""Planning what tells whether priming pays: its threshold, and BLEU by similarity."""

from dataclasses import replace

from mtadapt.config.systems.system import System
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.stages.models import DecodeSpec
from mtadapt.stages.retrieval import ChooseThresholdSpec, ScoreBandsSpec
from mtadapt.store.artefacts import Artefact

TRANSLATION = "translation.txt"


class PrimingPlanner(Planner):
    def threshold(self, system: System) -> Artefact[ChooseThresholdSpec]:
        decode, retriever = self.plan.evaluations.decode, system.retrievers.decoding
        assert retriever and system.priming
        sets = [Evaluation(system, name, name) for name in system.dev]
        spec = ChooseThresholdSpec(
            primed=[
                self._primed_with(neighbours, evaluation).file(TRANSLATION)
                for neighbours in range(1, system.priming.m + 1)
                for evaluation in sets
            ],
            unprimed=[decode(own, None).file(TRANSLATION) for own in sets],
            neighbours=[self.plan.retrieval.of_sources(system, retriever, d) for d in system.dev],
            dev=list(map(self.plan.corpora.with_sections, system.dev)),
            target=system.langs[1],
        )
        return self.add(system.name, spec)

    def _primed_with(self, neighbours: int, evaluation: Evaluation) -> Artefact[DecodeSpec]:
        """A threshold leaves a line any number of its neighbours, so each number is tried."""
        assert isinstance(evaluation.system, System)
        spec = self.plan.evaluations.decode(evaluation, evaluation.system.retrievers.decoding).spec
        assert spec.priming
        priming = spec.priming.model_copy(update={"m": neighbours})
        name = f"{evaluation.folder_name}_m{neighbours}"
        return self.add(name, spec.model_copy(update={"priming": priming}))

    def bands(self, evaluation: Evaluation) -> Artefact[ScoreBandsSpec]:
        """Primes every line, whatever the threshold, so that any threshold can be read off."""
        system, user, evaluations = evaluation.system, self.layers.user, self.plan.evaluations
        assert isinstance(system, System)
        primed = evaluations.decode(evaluation, system.retrievers.decoding)
        assert primed.spec.neighbours
        unprimed = evaluations.decode(evaluation, None).file(TRANSLATION)
        baseline = self.baseline_of(system)
        name = baseline.name if baseline else f"{system.name}, unprimed"
        spec = ScoreBandsSpec(
            primed=primed.file(TRANSLATION),
            unprimed=unprimed,
            baseline=evaluations.translation(replace(evaluation, system=baseline))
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
        assert system.priming and system.retrievers.priming
        where = f"systems.{system.name}.priming.baseline"
        if not (name := system.priming.baseline or system.retrievers.priming.encoder):
            return None
        baseline = self.systems.trained(name, where)
        if baseline.langs != system.langs:
            raise UserError(f"{where}: '{name}' has another direction. Name a system to compare.")
        return baseline
