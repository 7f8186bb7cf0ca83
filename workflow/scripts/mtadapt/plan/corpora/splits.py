"""Planning held-out sets, which stay the same lines while their corpus changes."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

from mtadapt.config.schema.corpora import Select
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.corpora import HoldOutSpec
from mtadapt.stages.kinds import CorpusInput, langs_of
from mtadapt.store import splits
from mtadapt.store.splits import Record, Split

_ASKS_FOR_ANOTHER_SET = {"hold_out", "share", "first_sentences", "prose"}


@dataclass
class SplitPlanner(Planner):
    corpora: CorpusPlanner

    def held_out(self, name: str, corpus: CorpusInput, langs: list[str]) -> HoldOutSpec:
        """Plan a set by its record in `splits/`, or else by the text that it is drawn from."""
        recipe, rivals = self._select(name), self._rivals(name, langs)
        earlier = [other for other in rivals if self._turn(other) < self._turn(name)]
        apart_from = list(map(self.corpora.with_sections, earlier))
        record = self._record(name, langs)
        reserved = []
        if record is None:
            # The sets that come later in turn keep the lines that they have already.
            later = (self._record(other, langs) for other in rivals if other not in earlier)
            draws = (draw for other in later if other for draw in other.split.draws)
            reserved = [mark for draw in draws for mark in draw.marks]
            split = self._undrawn(name, langs)
            split.draw = _digest([[text.key for text in (corpus, *apart_from)], reserved, []])
            record = Record(splits.FOLDER / f"{name}-{_digest(split.recipe)[:6]}.split.json", split)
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
                "corpus_names": [] if record.split.draws else list(self.catalogue.corpora),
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
        sources = self.corpora.selected_from(name)
        return [name, *(older for source in sources for older in self._lineage(source))]

    def _langs(self, name: str) -> list[str]:
        """Without planning a selected corpus, which may be waiting for this one."""
        corpus = self.catalogue[name]
        if not corpus.select:
            return langs_of(self.corpora.imported(name))
        return corpus.langs or self._langs(self.corpora.selected_from(name)[0])

    @cached_property
    def _records(self) -> list[Record]:
        return list(splits.records())

    def _undrawn(self, name: str, langs: list[str]) -> Split:
        select = self._select(name)
        stated = select.model_dump(mode="json", include=_ASKS_FOR_ANOTHER_SET)
        recipe = {**stated, "role": self.catalogue[name].role, "langs": langs}
        return Split(name=name, corpus=select.corpus, recipe=recipe, draw="")

    def _record(self, name: str, langs: list[str]) -> Record | None:
        wanted, names = self._undrawn(name, langs), self.catalogue.corpora
        namesakes_first = sorted(self._records, key=lambda record: record.split.name != name)
        return next((r for r in namesakes_first if wanted.continues(r.split, names)), None)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
