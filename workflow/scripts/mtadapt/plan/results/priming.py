"""Planning what tells whether priming pays: BLEU by similarity."""

from dataclasses import dataclass, replace

from mtadapt.config.systems.system import System
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import TRANSLATION, Evaluation, EvaluationPlanner
from mtadapt.stages.retrieval import ScoreBandsSpec
from mtadapt.store.artefacts import Artefact


@dataclass
class PrimingPlanner(Planner):
    evaluations: EvaluationPlanner

    def bands(self, evaluation: Evaluation) -> Artefact[ScoreBandsSpec]:
        """Primes every line, whatever the threshold, so that any threshold can be read off."""
        system, user, evaluations = evaluation.system, self.layers.user, self.evaluations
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
        retriever, where = system.retrievers.priming, f"systems.{system.name}.priming.baseline"
        name = retriever and (retriever.settings.baseline or retriever.encoder)
        if not name:
            return None
        baseline = self.systems.trained(name, where)
        if baseline.langs != system.langs:
            raise UserError(f"{where}: '{name}' has another direction. Name a system to compare.")
        return baseline
