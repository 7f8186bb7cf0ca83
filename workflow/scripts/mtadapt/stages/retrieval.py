"""Finding neighbours in a datastore, and making training data of them."""

from collections.abc import Sequence

from mtadapt.config.schema.retrieval import PrimeSettings
from mtadapt.encoding.tags import Tagging
from mtadapt.stages.encoding import EncodeSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput, MixtureSpec, ModelInput, ShardSpec
from mtadapt.store.artefacts import Artefact, StoredFile
from mtadapt.store.specs import Context, Cost, Spec, Stage, stored_as


class EmbedSpec(ShardSpec):
    stage = Stage("embed", "keys.json", "retrieval.embedding.embed")
    cost = Cost("corpus", 6000, 0, 600)
    corpus: CorpusInput
    model: ModelInput
    langs: Sequence[str]
    tags: tuple[int, ...]
    corpus_name: Context[str] = stored_as("corpus")
    most_lines: Context[int] = stored_as("shard_keys")


class SearchSpec(Spec):
    stage = Stage("search", "search.json", "retrieval.searching.search")
    # Memory for the shard, and room for it to grow as it is read.
    cost = Cost("shard", 3000, 2.5, 0)
    shard: Artefact[EmbedSpec]
    queries: Sequence[Artefact[EmbedSpec]]
    k: int


class MergeNeighboursSpec(Spec):
    stage = Stage("neighbours", "neighbours.json", "retrieval.searching.merge_neighbours")
    cost = Cost("searches", 1000, 0, 20)
    searches: Sequence[Artefact[SearchSpec]]


class PrimeSpec(MixtureSpec, PrimeSettings):
    stage = Stage("prime", "mixture.json", "retrieval.priming.prime")
    cost = Cost("mixture neighbours", 1500, 2)
    mixture: MixtureInput
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Artefact[MergeNeighboursSpec]


class AdaptSpec(MixtureSpec):
    stage = Stage("adapt", "mixture.json", "retrieval.priming.adapt")
    cost = Cost("store", 1000, 0.5)
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Artefact[MergeNeighboursSpec]
    taggings: Sequence[Tagging]
    min_sim: float | None
    ring: bool


class ScoreBandsSpec(Spec):
    stage = Stage("bands", "table.json", "retrieval.bands.score_bands")
    primed: StoredFile
    unprimed: StoredFile
    baseline: StoredFile
    neighbours: Artefact[MergeNeighboursSpec]
    corpus: CorpusInput
    target: str
    labels: dict[str, str]
