"""Comparing the two sides of a corpus with a sentence-embedding model."""

from collections.abc import Sequence

from mtadapt.stages.kinds import CorpusInput, CorpusSpec, ShardSpec
from mtadapt.stages.sources import FetchModelSpec, ImportCorpusSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Cost, OffIfEmpty, Stage


class ComparingSpec(ShardSpec):
    corpus: CorpusInput
    files: Artefact[FetchModelSpec]
    int8: OffIfEmpty[bool] = False
    mixed_precision: bool | None = None


class AlignSpec(ComparingSpec):
    stage = Stage("align", "corpus.json", "corpora.aligning.align")
    cost = Cost("corpus", 8000, 0, 6000)


class JoinAlignedSpec(CorpusSpec):
    stage = Stage("aligned", "corpus.json", "corpora.aligning.join_aligned")
    cost = Cost("shards")
    corpus: Artefact[ImportCorpusSpec]
    shards: Sequence[Artefact[AlignSpec]]


class RateSimilaritySpec(ComparingSpec):
    stage = Stage("similarity", "similarity.json", "corpora.similarity.rate_similarity")
    cost = Cost("corpus", 8000, 0, 6000)
