"""Systems and their vocabularies."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from mtadapt.config.schema.base import Direction, Lang, Name, Seed, Strict
from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.config.schema.pretrained import StatedPretrained
from mtadapt.config.schema.references import Refers
from mtadapt.config.schema.retrieval import Adapt, DatastoreNames, Priming, Similarity
from mtadapt.config.schema.training import Training
from mtadapt.installation import DEFAULT_FAMILY

FilesByLang = str | dict[Lang, str]
Weight = Annotated[float, Field(gt=0, le=100)]


class SystemDecode(Decode):
    """All but the first two are for a system with `priming`."""

    glossary: str | None = None
    learn_every: PositiveInt | None = None
    """After each so many lines of a test set are translated, their references are learnt."""
    primed: bool | None = None
    min_sim: Similarity | Literal["auto"] | None = None
    datastore: Annotated[DatastoreNames | None, Refers("corpus", needed="later")] = Field(
        default=None, alias="store"
    )


class SubwordRecipe(Strict):
    method: Literal["sentencepiece", "bpe"] = "sentencepiece"
    size: PositiveInt = 32_000
    sample: PositiveInt | None = None
    joint: bool = True

    @property
    def lines_sampled(self) -> int:
        """SentencePiece holds some 25 bytes for each character, and BPE only a count of words."""
        return self.sample or (10_000_000 if self.method == "bpe" else 400_000)


class VocabularyRecipe(SubwordRecipe):
    learn_from: Annotated[list[Name], Refers("corpus")] = []
    dictionary: FilesByLang | None = None
    sentencepiece: FilesByLang | None = None
    bpe_codes: FilesByLang | None = None


class Student(Strict):
    decoder_layers: PositiveInt
    encoder_layers: PositiveInt | None = None


class SystemRecipe(Strict):
    """Every key is optional here, as a parent or a study may give it."""

    direction: Direction | Literal["reverse"] | None = None
    parent: Annotated[Name | None, Refers("system")] = Field(None, alias="from")
    like: Annotated[Name | None, Refers("system")] = None
    train: Annotated[list[Name], Refers("corpus")] = []
    weights: Annotated[dict[Name, Weight], Refers("corpus", needed="never", by_keys=True)] = {}
    epochs_of: Annotated[list[Name], Refers("corpus", needed="never")] = []
    """The corpora of `train` over which `training.max_epochs` is counted, if not all."""
    dev: Annotated[list[Name], Refers("corpus")] = []
    tags: list[Literal["domain", "corpus", "section", "bt"]] = []
    vocabulary: Annotated[Name | None, Refers("vocabulary")] = None
    family: str = DEFAULT_FAMILY
    architecture: Name = "base"
    training: Training = Training()
    priming: Priming | None = None
    adapt: Adapt | None = None
    student: Student | None = None
    """A child with fewer of its parent's layers, and only the pieces of its own training text."""
    decode: SystemDecode = SystemDecode()
    members: Annotated[list[Name], Refers("system")] = []
    outputs: Annotated[dict[Name, str], Refers("corpus", needed="never", by_keys=True)] = {}
    matches_of: Annotated[Name | None, Refers("system")] = None
    """A control without a model: each line gets the translation of that system's nearest match."""
    checkpoint: str | None = None
    trusted: bool = False
    pretrained: StatedPretrained | None = None
    endpoint: Endpoint | None = None
    from_scratch: bool = False
    """Whether a study's system declines the parent that the top-level `pretrained` offers."""
    seeds: list[Seed] = []
    needs: Annotated[list[Name], Refers("corpus", needed="never")] = []

    @field_validator("parent", mode="before")
    @classmethod
    def _names_no_model(cls, name: object) -> object:
        if isinstance(name, str) and "/" in name:
            raise ValueError(f"name a system, such as one that has `pretrained: {name}`.")
        return name
