"""Planning the choice of a sweep's winner."""

from dataclasses import dataclass

from mtadapt.errors import UserError, require_known
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation, EvaluationPlanner
from mtadapt.plan.results.metrics import MetricPlanner
from mtadapt.stages.sweeps import ChooseWinnerSpec
from mtadapt.store.artefacts import Artefact

_FROM_TRANSLATIONS = ("bleu", "chrf", "ter")


@dataclass
class WinnerPlanner(Planner):
    corpora: CorpusPlanner
    evaluations: EvaluationPlanner
    metrics: MetricPlanner

    def choice(self, winner: str) -> Artefact[ChooseWinnerSpec]:
        """Plan the choice. No score is in its key, so a corrected score trains no child again."""
        _, metric, where = self.config.variants.contests[winner]
        first, *_ = candidates = self.config.candidates(winner)
        if not first.dev:
            raise UserError(f"{where}: '{first.name}' has no `dev` set to choose a winner on.")
        require_known("metric", metric, (*_FROM_TRANSLATIONS, *self.metrics.recipes), f"{where}.by")
        tried = [
            (number, Evaluation(self.systems.trained(run, where), dev, dev))
            for number, candidate in enumerate(candidates)
            for run in self.config.variants.runs(candidate.name)
            for dev in first.dev
        ]
        evaluations = [evaluation for _, evaluation in tried]
        direct, by_line = (evaluations, []) if metric in _FROM_TRANSLATIONS else ([], evaluations)
        spec = ChooseWinnerSpec(
            translations=list(map(self.evaluations.translation, direct)),
            corpora=[self.corpora.with_sections(evaluation.corpus) for evaluation in direct],
            line_scores=[self.metrics.line_scores(metric, run, None, where) for run in by_line],
            owners=[number for number, _ in tried],
            metric=metric if direct else "value",
            lower_is_better=self.metrics.lower_is_better(metric),
            lang=first.langs[1],
        )
        return self.add(winner, spec)

    def chosen(self, winner: str) -> str | None:
        """The candidate that has won, if the sweep has run."""
        choice = self.choice(winner)
        if not choice.manifest.exists():
            return None
        return self.config.variants.contests[winner].candidates[int(choice.result()["winner"])]
