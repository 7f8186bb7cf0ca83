"""Scoring a pool of lines, and keeping a range of them."""

from collections.abc import Sequence

from mtadapt.encoding.tags import Tagging
from mtadapt.stages.kinds import CorpusInput, CorpusSpec, ModelInput, ShardSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Cost, Spec, Stage


class PoolSpec(CorpusSpec):
    stage = Stage("pool", "corpus.json", "corpora.ranking.pool")
    cost = Cost("corpora", 1000, 0.5)
    corpora: Sequence[CorpusInput]
    langs: Sequence[str]


class LearnLanguageModelsSpec(Spec):
    stage = Stage(
        "language_models", "language_models.json", "corpora.ranking.learn_language_models"
    )
    cost = Cost("seeds", 2000, 60, 300)
    is_reusable = True
    corpus: CorpusInput
    seeds: Sequence[CorpusInput]
    order: int


class RateDomainSpec(ShardSpec):
    stage = Stage("rate_domain", "ratings.json", "corpora.ranking.rate_domain")
    cost = Cost("corpus", 4000, 0, 120)
    corpus: Artefact[PoolSpec]
    models: Artefact[LearnLanguageModelsSpec]


class RatePairsSpec(ShardSpec):
    stage = Stage("rate_pairs", "ratings.json", "corpora.ranking.rate_pairs")
    cost = Cost("corpus", 6000, 0, 600)
    corpus: Artefact[PoolSpec]
    model: ModelInput
    taggings: Sequence[Tagging]
    """One for each corpus of the pool."""


class RankSpec(CorpusSpec):
    stage = Stage("rank", "corpus.json", "corpora.ranking.rank")
    cost = Cost("corpus", 1000, 0.2)
    corpus: Artefact[PoolSpec]
    shards: Sequence[Artefact[RateDomainSpec | RatePairsSpec]]
    share: tuple[float, float]
    limit: int | None
