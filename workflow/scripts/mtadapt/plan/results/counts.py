"""The cells of a table that need no translation: counts, sizes and the heading map."""

from mtadapt.config.schema.tables import Column
from mtadapt.config.systems.system import OutsideSystem
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.stages.models import BacktranslateSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.specs import Spec


class CountPlanner(Planner):
    def of_model(self, show: str, name: str, where: str) -> list[Artefact[Spec]]:
        """Of an ensemble's sizes, only the parameters add up."""
        members = self.systems.translating(name, where).members
        adds_up = show == "parameters" or len(members) == 1
        return list(map(self.plan.models.measured, members)) if adds_up else []

    def trainings(self, name: str, where: str) -> list[Artefact[Spec]] | None:
        """Those of a system, its ancestors and its members. None for someone else's outputs."""
        if isinstance(system := self.systems.get(name, where), OutsideSystem):
            return None
        if self.plan.winners.is_winner(name) and not self.plan.winners.are_alike(name):
            return None
        trained = (own for own in system.lineage() if own.is_trained_here)
        return list(dict.fromkeys(map(self.plan.models.model, trained)))

    def machine_translations(self, names: list[str], where: str) -> list[Artefact[Spec]]:
        """The shards of translated text behind these systems."""
        present = (name for name in names if not self.systems.lacks(name))
        models = [model for name in present for model in self.trainings(name, where) or ()]
        return [own for own in with_upstream(models) if isinstance(own.spec, BacktranslateSpec)]

    def of_corpora(self, show: str, name: str, column: Column, where: str) -> list[Artefact[Spec]]:
        """One for each corpus behind `name` that has the column's language and direction."""
        if show == "words" and not column.lang:
            raise UserError(f"{where}: a column of `words` needs `lang`.")
        return [
            self.plan.cleaned(corpus)
            if show == "kept" and self.catalogue[corpus].role == "train"
            else self.plan.corpora.surveyed(corpus)
            for corpus in self.catalogue.expand([name], where)
            if column.lang in (None, *self.plan.corpora.langs(corpus))
            if not column.direction or self.catalogue[corpus].direction in (None, column.direction)
        ]

    def headings(self, section: str, column: Column) -> str:
        return "; ".join(self.plan.sources.spellings(section, column.lang or "en"))
