"""Making models, and translating with them."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, PlainSerializer

from mtadapt.config.schema.base import Strict
from mtadapt.config.schema.decoding import Decoding
from mtadapt.config.schema.retrieval import PrimedShare, PrimeSettings
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.encoding.tags import Tagging, TagScheme
from mtadapt.installation import DEFAULT_FAMILY
from mtadapt.languages import characters_per_word, script
from mtadapt.stages.encoding import EncodeSpec
from mtadapt.stages.kinds import (
    CorpusInput,
    CorpusSpec,
    FamilyName,
    MixtureInput,
    ModelInput,
    ModelSpec,
    ShardSpec,
    VocabularyInput,
)
from mtadapt.stages.retrieval import ChooseThresholdSpec, MergeNeighboursSpec, embeddings_behind
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.artefacts import Artefact, File, StoredFile
from mtadapt.store.files import Json
from mtadapt.store.specs import Context, Cost, Input, OffIfEmpty, Spec, Stage, stored_as

_IN_EFFECT = PlainSerializer(lambda settings: settings and settings.in_effect())


class TrainSpec(ModelSpec):
    stage = Stage(
        "train",
        "bundle.json",
        "models.training.train",
        mend="models.training.mend",
        preload="models.training.preload",
    )
    cost = Cost("mixture", 3000, 8)
    mixture: MixtureInput
    vocabulary: VocabularyInput
    dev: Sequence[CorpusInput]
    parent: StoredFile | None
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Sequence[Artefact[MergeNeighboursSpec]]
    """One for each of `dev`, if the system is primed."""
    architecture: Annotated[Architecture | None, _IN_EFFECT]
    """None keeps the shape of a model from elsewhere, which the parent's bundle has."""
    training: Annotated[Training, _IN_EFFECT]
    tags: TagScheme
    dev_taggings: Sequence[Tagging]
    priming: PrimeSettings | None
    primed_share: PrimedShare | None = None
    """With it, batches are those of the unprimed pairs. None batches examples by their tokens."""
    epoch_parts: Sequence[int] | None = None
    """The parts of the mixture over which epochs are counted, if not all."""
    must_beat_parent: OffIfEmpty[bool] = False
    """Whether the parent is validated first, and kept if no update does better."""
    family_version: int | None = None
    mixed_precision: bool | None = None
    """None leaves the choice to the device."""
    fast_path: Context[bool | None]
    data: Context[str]
    budget: Context[str]
    has_unasked_budget: Context[bool] = False
    """Such a job may only take a stored one over."""
    cpu_workers: Context[int]
    save_every_minutes: Context[float]

    @property
    def model_family(self) -> str:
        """For a job: only a pretrained ancestor's files have told which family it is of."""
        parent = self.parent.artefact.result() if self.parent else {}
        return str(parent.get("family", self.family))

    def deciding_inputs(self, role: str) -> list[Input]:
        return embeddings_behind(self.neighbours) if role == "neighbours" else []

    def distrusts(self, manifest: Json, has_checksums: bool) -> bool:
        """The first release, which named no family, cut most unspaced scripts wrongly for BLEU."""
        target = self.langs[1]
        needs_cutting = characters_per_word(target) or script(target) == "Kore"
        was_miscounted = needs_cutting and target not in ("zh", "ja", "ko")
        return bool(was_miscounted and self.training.select == "bleu" and "family" not in manifest)


class ImportModelSpec(ModelSpec):
    stage = Stage("import_model", "bundle.json", "models.importing.import_model")
    cost = Cost("checkpoint", 3000, 4)
    checkpoint: File
    vocabulary: VocabularyInput
    trusted: Context[bool]


class ImportPretrainedSpec(ModelSpec):
    stage = Stage("import_pretrained", "bundle.json", "models.pretrained.import_pretrained")
    cost = Cost("files", 3000, 8)
    files: Artefact[FetchModelSpec]
    vocabulary: VocabularyInput


class ShrinkSpec(ModelSpec):
    stage = Stage("shrink", "bundle.json", "models.students.shrink")
    cost = Cost("parent", 3000, 8)
    parent: ModelInput
    vocabulary: VocabularyInput
    decoder_layers: int
    encoder_layers: int | None = None


class MeasureSpec(Spec):
    stage = Stage("measure", "model.json", "models.training.measure")
    cost = Cost("vocabulary", 2000)
    vocabulary: VocabularyInput
    langs: Sequence[str]
    family: FamilyName = DEFAULT_FAMILY
    architecture: Annotated[Architecture, _IN_EFFECT]
    options: OffIfEmpty[dict[str, Any] | None] = stored_as("fairseq")


class BacktranslateSpec(CorpusSpec, ShardSpec):
    stage = Stage("backtranslate", "corpus.json", "models.translation.backtranslate")
    cost = Cost("corpus", 6000, 0, 3000)
    corpus: CorpusInput
    models: Sequence[ModelInput] = stored_as("model")
    langs: Sequence[str]
    tagging: Tagging
    decoding: Annotated[Decoding, _IN_EFFECT] = stored_as("search")
    revision: int | None = None
    """Stands for a `version` that holds only for pretrained models."""
    fast_path: Context[bool | None]


class LearningSettings(Strict):
    every: int
    """How many lines are translated before their references are learnt."""
    version: int


class DecodeSpec(Spec):
    stage = Stage("decode", "translation.json", "models.translation.decode", version=2)
    cost = Cost("corpus", 6000, 0, 3000)
    is_reusable = True
    models: Sequence[ModelInput] = stored_as("model")
    corpus: CorpusInput
    datastore: Sequence[Artefact[EncodeSpec]] = stored_as("store")
    neighbours: Artefact[MergeNeighboursSpec] | None
    threshold: Artefact[ChooseThresholdSpec] | None = None
    """Takes the place of the priming's `min_sim`."""
    source: str
    tagging: Tagging
    section: str | None
    """The section tag to put on every line, instead of its own."""
    headings: Context[dict[str, str]] = Field(default_factory=dict)
    """Sections by heading key. A known heading before a colon is translated by itself."""
    added_headings: OffIfEmpty[dict[str, str]] = Field(default_factory=dict)
    """Those that the config adds. They stand for `headings` in the key."""
    decoding: Annotated[Decoding, _IN_EFFECT] = stored_as("search")
    priming: PrimeSettings | None
    glossary: File | None = None
    learning: LearningSettings | None = None
    dev: Sequence[CorpusInput] = ()
    rehearsal: Sequence[CorpusInput] = ()
    """Both are only for `learning`: the sets that guard it, and the text that it mixes in."""
    fast_path: Context[bool | None]

    def further_inputs(self) -> list[Input]:
        """The index, with any model that embeds for it, in which a line's sentences are sought."""
        shards = [s.spec.shard for s in self.neighbours.spec.searches] if self.neighbours else []
        return [*shards, *(source for shard in shards[:1] for source in shard.upstream())]
