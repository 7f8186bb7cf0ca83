"""Finding neighbours in a datastore, and making training data of them."""

from collections.abc import Sequence

from mtadapt.config.schema.retrieval import PrimeSettings, WordMethod
from mtadapt.encoding.tags import Tagging
from mtadapt.stages.encoding import EncodeSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput, MixtureSpec, ModelInput, ShardSpec
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.artefacts import Artefact, StoredFile
from mtadapt.store.specs import Context, Cost, Input, Spec, Stage, stored_as


class IndexShardSpec(ShardSpec):
    corpus: CorpusInput
    langs: Sequence[str]
    corpus_name: Context[str] = stored_as("corpus")
    most_lines: Context[int] = stored_as("shard_keys")


class EmbedSpec(IndexShardSpec):
    stage = Stage("embed", "keys.json", "retrieval.embedding.embed")
    cost = Cost("corpus", 6000, 0, 600)
    model: ModelInput
    tags: tuple[int, ...]


class EmbedSentencesSpec(IndexShardSpec):
    stage = Stage("embed_sentences", "keys.json", "retrieval.embedding.embed_sentences")
    cost = Cost("corpus", 8000, 0, 3000)
    files: Artefact[FetchModelSpec]


class IndexWordsSpec(IndexShardSpec):
    stage = Stage("index_words", "keys.json", "retrieval.embedding.index_words")
    cost = Cost("corpus", 4000)


class ShardSearchSpec(Spec):
    # On another processor, its similarities would differ in their last digits.
    is_reusable = True
    shard: Artefact[IndexShardSpec]
    queries: Sequence[Artefact[IndexShardSpec]]
    k: int


class SearchSpec(ShardSearchSpec):
    stage = Stage("search", "search.json", "retrieval.searching.search")
    cost = Cost("shard", 3000, 2.5, 0)


class MatchWordsSpec(ShardSearchSpec):
    stage = Stage("match_words", "search.json", "retrieval.searching.match_words")
    cost = Cost("shard queries", 1500, 0, 1500)
    method: WordMethod


class MergeNeighboursSpec(Spec):
    stage = Stage("neighbours", "neighbours.json", "retrieval.searching.merge_neighbours")
    cost = Cost("searches", 1000, 0, 20)
    searches: Sequence[Artefact[ShardSearchSpec]]


def embeddings_behind(neighbours: Sequence[Artefact[MergeNeighboursSpec]]) -> list[Input]:
    """Return what was searched. It gives the same nearest neighbours for any `k`."""
    searches = [search for merged in neighbours for search in merged.spec.searches]
    by_embedding = (search for search in searches if isinstance(search.spec, SearchSpec))
    return [shard for search in by_embedding for shard in search.upstream()]


class PrimeSpec(MixtureSpec, PrimeSettings):
    stage = Stage("prime", "mixture.json", "retrieval.priming.prime")
    cost = Cost("mixture neighbours", 1500, 2)
    mixture: MixtureInput
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Artefact[MergeNeighboursSpec]
    may_never_prime: Context[bool] = False

    def deciding_inputs(self, role: str) -> list[Input]:
        return embeddings_behind([self.neighbours]) if role == "neighbours" else []


class AdaptSpec(MixtureSpec):
    stage = Stage("adapt", "mixture.json", "retrieval.priming.adapt")
    cost = Cost("store", 1000, 0.5)
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Artefact[MergeNeighboursSpec]
    taggings: Sequence[Tagging]
    min_sim: float | None
    ring: bool


class ChooseThresholdSpec(Spec):
    """Each input but `primed` has one entry for each dev set."""

    stage = Stage("threshold", "threshold.json", "retrieval.threshold.choose_threshold", version=2)
    primed: Sequence[StoredFile]
    """The dev sets with one neighbour for each line, then with two, and so on up to `m`."""
    unprimed: Sequence[StoredFile]
    neighbours: Sequence[Artefact[MergeNeighboursSpec]]
    dev: Sequence[CorpusInput]
    target: str


class ScoreBandsSpec(Spec):
    stage = Stage("bands", "table.json", "retrieval.bands.score_bands")
    primed: StoredFile
    unprimed: StoredFile
    baseline: StoredFile
    neighbours: Artefact[MergeNeighboursSpec]
    corpus: CorpusInput
    target: str
    labels: dict[str, str]


def never_primes(system: str) -> str:
    return f"'{system}' translates unprimed, as `min_sim: auto` found no gain on its dev set."


class CopyMatchesSpec(Spec):
    stage = Stage("copy_matches", "translation.json", "retrieval.priming.copy_matches")
    cost = Cost("datastore")
    datastore: Sequence[CorpusInput]
    neighbours: Artefact[MergeNeighboursSpec]
    target: str
