"""The cells of a table that need no translation: counts, sizes and the heading map."""

from collections.abc import Callable
from dataclasses import dataclass

from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.models import ModelPlanner
from mtadapt.plan.schema.tables import Column
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.systems import Systems
from mtadapt.store.artefacts import Artefact


@dataclass(frozen=True)
class FactPlanner:
    catalogue: Catalogue
    systems: Systems
    sources: SourcePlanner
    corpora: CorpusPlanner
    models: ModelPlanner
    cleaned: Callable[[str], Artefact]

    def of_model(self, show: str, name: str, where: str) -> list[Artefact]:
        """Of an ensemble's sizes, only the parameters add up."""
        members = self.systems.decoder(name, where).members
        return (
            list(map(self.models.measured, members))
            if show == "parameters" or len(members) == 1
            else []
        )

    def of_corpora(self, show: str, name: str, column: Column, where: str) -> list[Artefact]:
        """One for each corpus behind `name` that has the column's language and direction."""
        if show == "words" and not column.lang:
            raise UserError(f"{where}: a column of `words` needs `lang`.")
        return [
            self.cleaned(corpus)
            if show == "kept" and self.catalogue[corpus].role == "train"
            else self.corpora.surveyed(corpus)
            for corpus in self.catalogue.expand([name], where)
            if column.lang in (None, *self.corpora.langs(corpus))
            and (
                not column.direction or self.catalogue[corpus].direction in (None, column.direction)
            )
        ]

    def headings(self, section: str, column: Column) -> str:
        return "; ".join(self.sources.spellings(section, column.lang or "en"))
