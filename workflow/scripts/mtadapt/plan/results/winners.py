"""Planning the choice of a sweep's winner, and what stands for the winner until it is known."""

from dataclasses import replace

from mtadapt.config.systems.system import OutsideSystem, System
from mtadapt.errors import UserError, unknown
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.stages.sweeps import ChooseWinnerSpec, TakeModelSpec, TakeTranslationSpec
from mtadapt.store.artefacts import Artefact

_FROM_TRANSLATIONS = ("bleu", "chrf", "ter")


class WinnerPlanner(Planner):
    def is_winner(self, name: str) -> bool:
        return name in self.plan.variants.contests

    def candidates(self, winner: str) -> list[System]:
        contest = self.plan.variants.contests[winner]
        return [self.systems.trained(name, contest.where) for name in contest.candidates]

    def was_chosen_on(self, evaluation: Evaluation) -> bool:
        """Tell whether the system comes from a sweep whose winner was chosen on this set.

        The swept system itself is left out: it stood there before the sweep.
        """
        if isinstance(evaluation.system, OutsideSystem):
            return False
        lineage = evaluation.system.lineage()
        origins = {name for ancestor in lineage for name in (ancestor.name, ancestor.like)}
        return any(
            evaluation.corpus in self.candidates(winner)[0].dev
            for winner, contest in self.plan.variants.contests.items()
            if origins & {winner, *contest.candidates[1:]}
        )

    def choice(self, winner: str) -> Artefact[ChooseWinnerSpec]:
        """Its key has no score's, so that a corrected score trains no child again."""
        plan, (_, metric, where) = self.plan, self.plan.variants.contests[winner]
        first, *_ = candidates = self.candidates(winner)
        if not first.dev:
            raise UserError(f"{where}: '{first.name}' has no `dev` set to choose a winner on.")
        if metric not in (*_FROM_TRANSLATIONS, *plan.metrics.recipes):
            known = (*_FROM_TRANSLATIONS, *plan.metrics.recipes)
            raise UserError(f"{where}.by: {unknown('metric', metric, known)}")
        tried = [
            (number, Evaluation(self.systems.trained(run, where), dev, dev))
            for number, candidate in enumerate(candidates)
            for run in plan.variants.runs(candidate.name)
            for dev in first.dev
        ]
        direct = [own for _, own in tried if metric in _FROM_TRANSLATIONS]
        spec = ChooseWinnerSpec(
            translations=list(map(plan.evaluations.translation, direct)),
            corpora=[plan.corpora.with_sections(own.corpus) for own in direct],
            line_scores=[
                plan.metrics.line_scores(metric, own, None, where) for _, own in tried if not direct
            ],
            owners=[number for number, _ in tried],
            metric=metric if direct else "value",
            lower_is_better=plan.metrics.lower_is_better(metric),
            lang=first.langs[1],
        )
        return self.add(winner, spec)

    def chosen(self, winner: str) -> str | None:
        """The candidate that has won, if the sweep has run."""
        if not (choice := self.choice(winner)).manifest.exists():
            return None
        return self.plan.variants.contests[winner].candidates[int(choice.result()["winner"])]

    def model(self, winner: System) -> TakeModelSpec:
        """What builds on it is planned before the choice, and so must fit every candidate."""
        candidates, where = (
            self.candidates(winner.name),
            self.plan.variants.contests[winner.name].where,
        )
        if not self.are_alike(winner.name):
            raise UserError(
                f"{where}: its systems differ in their corpora, vocabulary, architecture or tags, "
                f"so nothing can be built on '{winner.name}'. Name the winning row's system."
            )
        return TakeModelSpec(
            choice=self.choice(winner.name),
            candidates=list(map(self.plan.models.model, candidates)),
            langs=winner.langs,
            family=winner.family,
        )

    def are_alike(self, winner: str) -> bool:
        of = self.plan.vocabularies.of
        first, *others = ((of(s), s.architecture, s.tags, s.train) for s in self.candidates(winner))
        return all(own == first for own in others)

    def translation(self, evaluation: Evaluation) -> Artefact[TakeTranslationSpec]:
        winner = evaluation.system.name
        each = (replace(evaluation, system=own) for own in self.candidates(winner))
        translations = list(map(self.plan.evaluations.translation, each))
        spec = TakeTranslationSpec(choice=self.choice(winner), candidates=translations)
        return self.add(evaluation.folder_name, spec)
