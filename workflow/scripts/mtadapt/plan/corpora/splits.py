"""Planning held-out sets, which stay the same lines while their corpus changes."""

import hashlib
import json
from functools import cached_property
from typing import Any

from mtadapt.config.schema.corpora import Select
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.marks import mark_of
from mtadapt.errors import UserError
from mtadapt.plan.planner import Planner
from mtadapt.stages.corpora import HoldOutSpec, SelectSpec
from mtadapt.stages.kinds import CorpusInput, langs_of
from mtadapt.store import splits
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json
from mtadapt.store.splits import Draw, Record, Split


class SplitPlanner(Planner):
    def held_out(self, name: str, corpus: CorpusInput, langs: list[str]) -> HoldOutSpec:
        recipe, rivals = self._select(name), self._rivals(name, langs)
        earlier = [other for other in rivals if self._turn(other) < self._turn(name)]
        apart_from = list(map(self.plan.corpora.with_sections, earlier))
        record = self._record(name, langs)
        reserved = []
        if record is None:
            # The sets that come later in turn keep the lines that they have already.
            later = (self._record(other, langs) for other in rivals if other not in earlier)
            draws = (draw for other in later if other for draw in other.split.draws)
            reserved = [mark for draw in draws for mark in draw.marks]
            record = self._first_record(name, langs, [corpus, *apart_from], reserved)
        return HoldOutSpec.model_validate(
            {
                "corpus": corpus,
                "apart_from": apart_from,
                "langs": langs,
                "lines": recipe.hold_out,
                "role": self.catalogue[name].role,
                "draw": record.split.draw,
                "split": record.split,
                "record": str(record.path),
                "reserved": reserved,
            }
        )

    def _select(self, name: str) -> Select:
        recipe = self.catalogue[name].select
        assert recipe
        return recipe

    def _turn(self, name: str) -> tuple[bool, str]:
        return self.catalogue[name].role != "test", name

    def _rivals(self, name: str, langs: list[str]) -> list[str]:
        """The other sets of these languages, but for one that is a part of the other."""
        return [
            other
            for other, corpus in self.catalogue.corpora.items()
            if corpus.select and corpus.select.hold_out
            if self.catalogue.owners[other] == self.catalogue.owners[name]
            if other not in self._lineage(name) and name not in self._lineage(other)
            if set(self._langs(other)) == set(langs)
        ]

    def _lineage(self, name: str) -> list[str]:
        recipe = self.catalogue[name].select
        sources = self.plan.corpora.selected_from(name, recipe) if recipe else []
        return [name, *(older for source in sources for older in self._lineage(source))]

    def _langs(self, name: str) -> list[str]:
        """Without planning a selected corpus, which may be waiting for this one."""
        corpus = self.catalogue[name]
        if not corpus.select:
            return langs_of(self.plan.corpora.imported(name))
        return corpus.langs or self._langs(self.plan.corpora.selected_from(name, corpus.select)[0])

    def _recipe(self, name: str, langs: list[str]) -> Json:
        stated = self._select(name).model_dump(
            mode="json", include={"hold_out", "share", "first_sentences", "prose"}
        )
        return {**stated, "role": self.catalogue[name].role, "langs": langs}

    @cached_property
    def _records(self) -> list[Record]:
        return list(splits.records())

    def _record(self, name: str, langs: list[str]) -> Record | None:
        recipe = self._recipe(name, langs)
        alike = [record for record in self._records if record.split.recipe == recipe]
        alike.sort(key=lambda record: record.split.name != name)
        return next((r for r in alike if self._is_set(name, r.split.name, r.split.corpus)), None)

    def _is_set(self, name: str, earlier_name: str, earlier_corpus: str) -> bool:
        """A set that has been renamed is known by its corpus."""
        if earlier_name in self.catalogue.corpora:
            return earlier_name == name
        return earlier_corpus == self._select(name).corpus

    def _first_record(
        self, name: str, langs: list[str], inputs: list[CorpusInput], reserved: list[str]
    ) -> Record:
        recipe = self._recipe(name, langs)
        draws = self._stored_draws(name, recipe)
        origin = [[source.key for source in inputs], reserved, [draw.marks for draw in draws]]
        corpus = self._select(name).corpus
        split = Split(name=name, corpus=corpus, recipe=recipe, draw=_digest(origin), draws=draws)
        return Record(splits.FOLDER / f"{name}-{_digest(recipe)[:6]}.split.json", split)

    def _stored_draws(self, name: str, recipe: Json) -> list[Draw]:
        """Where a set has no record, the store may still tell which lines it had."""
        store = self.plan.store
        for stored in store.finished(HoldOutSpec):
            split = stored.spec.split
            if split.recipe == recipe and self._is_set(name, split.name, split.corpus):
                return [self._draw_of(stored)]
        # Before there were records, the stage `select` held sets out.
        for selected in store.finished(SelectSpec):
            settings = selected.stored_spec["settings"]
            earlier = {"prose": False, "role": settings.get("held_out_as"), **settings}
            is_alike = all(earlier.get(key) == value for key, value in recipe.items())
            if is_alike and self._is_set(name, selected.name, selected.spec.corpus.first_name):
                return [self._draw_of(selected)]
        return []

    def _draw_of(self, stored: Artefact[Any]) -> Draw:
        for path in self.plan.store.damage(stored):
            raise UserError(
                f"{path} is damaged, and only it tells which lines were held out. Restore it, "
                "or delete its folder to have other lines held out."
            )
        self.plan.store.consulted.add(stored.key)
        segments = list(Corpus(stored.folder).segments())
        is_whole = any(segment.document for segment in segments)
        return Draw(whole_documents=is_whole, marks=list(map(mark_of, segments)))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
