"""Cleaning corpora, and making others from them."""

from collections.abc import Sequence
from typing import Any, Literal

from mtadapt.stages.aligning import RateSimilaritySpec
from mtadapt.stages.kinds import CorpusInput, CorpusSpec
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Context, Cost, OffIfEmpty, Spec, Stage
from mtadapt.store.splits import Mark, Split
from mtadapt.store.store import Store


class SelectSpec(CorpusSpec):
    stage = Stage("select", "corpus.json", "corpora.selection.select")
    cost = Cost("corpus")
    corpus: CorpusInput
    langs: Sequence[str]
    share: tuple[float, float]
    first_sentences: bool
    prose: OffIfEmpty[bool] = False
    sample: int | None
    wrong_targets: float | None = None


class HoldOutSpec(CorpusSpec):
    stage = Stage("hold_out", "corpus.json", "corpora.holding_out.hold_out")
    cost = Cost("corpus", 1000, 0.2)
    corpus: CorpusInput
    apart_from: Sequence[CorpusInput]
    """The sets that are held out before this one, with which it shares no sentence."""
    langs: Sequence[str]
    lines: int
    role: Literal["dev", "test"]
    draw: str
    """Names the choice of lines, which `split` spells out once it has been made."""
    split: Context[Split]
    record: Context[str]
    """The file that keeps `split`."""
    reserved: Context[Sequence[Mark]]
    """The lines of other sets that were drawn earlier, and are not among `apart_from`."""
    corpus_names: Context[Sequence[str]] = ()
    """All of the config's, while the set has no record. A name that is gone was changed."""

    def unrecorded_draw(self, store: Store) -> Artefact[Any] | None:
        """Find the stored folder that tells which lines the set had, if it has no record."""
        if self.split.draws:
            return None
        for held in store.finished(HoldOutSpec):
            if self.split.continues(held.spec.split, self.corpus_names):
                return held
        # Before there were records, the stage `select` held sets out.
        for selected in store.finished(SelectSpec):
            settings = selected.stored_spec["settings"]
            stated = {"prose": False, "role": settings.get("held_out_as"), **settings}
            recipe = {key: stated.get(key) for key in self.split.recipe}
            corpus = selected.spec.corpus.first_name
            earlier = Split(name=selected.name, corpus=corpus, recipe=recipe, draw="")
            if self.split.continues(earlier, self.corpus_names):
                return selected
        return None


class LearnLanguageIdSpec(Spec):
    stage = Stage("language_id", "language_id.json", "corpora.cleaning.learn_language_id")
    cost = Cost("corpora", 2000)
    corpora: Sequence[CorpusInput]


class CleanSpec(CorpusSpec):
    """A filter that is None is off."""

    stage = Stage("clean", "corpus.json", "corpora.cleaning.clean", version=2)
    cost = Cost("corpus", 2500, 0.3, 60)
    corpus: CorpusInput
    protected: Sequence[CorpusInput]
    protected_ids: Sequence[File]
    language_id: File | None = None
    """A fastText model."""
    py3langid: OffIfEmpty[bool] = False
    """Whether languages are identified by that package instead."""
    duplicates: bool | None = None
    min_words: int | None = None
    max_words: int | None = None
    max_ratio: float | None = None
    in_tokens: OffIfEmpty[bool] = False
    similarities: Sequence[Artefact[RateSimilaritySpec]] = ()
    min_similarity: float | None = None
    filter_code: OffIfEmpty[Sequence[str]] = ()
    """The digest of each of the user's own `filters`."""
    filters: Context[tuple[str, ...]] = ()


class TransformSpec(CorpusSpec):
    stage = Stage("transform", "corpus.json", "corpora.transforming.transform")
    cost = Cost("corpus", 2000)
    corpus: CorpusInput
    code: str
    """The function's digest."""
    function: Context[str]


class RetrieveSpec(CorpusSpec):
    stage = Stage("retrieve", "corpus.json", "corpora.selection.retrieve")
    cost = Cost("pool queries", 3000, 1, 2000)
    pool: Sequence[CorpusInput]
    queries: Sequence[CorpusInput]
    langs: Sequence[str]
    lang: str
    hits: int


class GatherSpec(CorpusSpec):
    stage = Stage("gather", "corpus.json", "corpora.selection.gather")
    cost = Cost("corpora parallel", 1000, 1)
    corpora: Sequence[CorpusInput]
    parallel: Sequence[CorpusInput]
    """Sentences that these hold are left out."""
    lang: str


class MergeSpec(CorpusSpec):
    stage = Stage("merge", "corpus.json", "corpora.selection.merge")
    cost = Cost("shards")
    shards: Sequence[CorpusInput]
