"""The cells of a table that need no translation: counts and sizes."""

from dataclasses import dataclass

from mtadapt.config.schema.tables import Column
from mtadapt.config.systems.system import OutsideSystem
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.models import BacktranslateSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.specs import Spec


@dataclass
class CountPlanner(Planner):
    corpora: CorpusPlanner
    models: ModelPlanner

    def of_model(self, show: str, name: str, where: str) -> list[Artefact[Spec]]:
        """Of an ensemble's sizes, only the parameters add up."""
        members = self.systems.translating(name, where).members
        adds_up = show == "parameters" or len(members) == 1
        return list(map(self.models.measured, members)) if adds_up else []

    def trainings(self, name: str, where: str) -> list[Artefact[Spec]] | None:
        """Those of a system, its ancestors and its members. None for someone else's outputs."""
        system = self.systems.get(name, where)
        if isinstance(system, OutsideSystem):
            return None
        if self.config.is_winner(name) and not self.models.are_alike(name):
            return None
        trained = (ancestor for ancestor in system.lineage() if ancestor.is_trained_here)
        return list(dict.fromkeys(map(self.models.model, trained)))

    def machine_translations(self, names: list[str], where: str) -> list[Artefact[Spec]]:
        """The shards of translated text behind these systems."""
        present = (name for name in names if not self.systems.lacks(name))
        models = [model for name in present for model in self.trainings(name, where) or ()]
        return [job for job in with_upstream(models) if isinstance(job.spec, BacktranslateSpec)]

    def of_corpora(self, show: str, name: str, column: Column, where: str) -> list[Artefact[Spec]]:
        """One for each corpus behind `name` that has the column's language and direction."""
        if show == "words" and not column.lang:
            raise UserError(f"{where}: a column of `words` needs `lang`.")
        return [
            self.corpora.as_first_used(corpus)
            if show == "kept" and self.catalogue[corpus].role == "train"
            else self.corpora.surveyed(corpus)
            for corpus in self.catalogue.expand([name], where)
            if column.lang in (None, *self.corpora.langs(corpus))
            if not column.direction or self.catalogue[corpus].direction in (None, column.direction)
        ]
