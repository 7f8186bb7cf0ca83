"""Systems, and the settings that they are trained and decoded with."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from mtadapt.plan.schema.base import Direction, Lang, Name, Strict
from mtadapt.plan.schema.retrieval import Adapt, Priming, Similarity, StoreNames
from mtadapt.store.files import Json

Fraction = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
FilesByLang = str | dict[Lang, str]


class Architecture(Strict):
    encoder_layers: PositiveInt = 6
    decoder_layers: PositiveInt = 6
    width: PositiveInt = 512
    feed_forward: PositiveInt = 2048
    heads: PositiveInt = 8
    pre_norm: bool = False
    tie: Literal["none", "decoder", "all"] = "decoder"
    recurrent_layers: NonNegativeInt = 0
    chunk_size: PositiveInt = 128
    bidirectional: bool = True

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        """One layer of a config may give only some, and is checked again when all are merged."""
        stated = self.model_fields_set
        for divisor in ["heads", "chunk_size"] if self.recurrent_layers else ["heads"]:
            if {"width", divisor} <= stated and self.width % getattr(self, divisor):
                raise ValueError(
                    f"`width` ({self.width}) must be a multiple of "
                    f"`{divisor}` ({getattr(self, divisor)})."
                )
        if "encoder_layers" in stated and self.recurrent_layers > self.encoder_layers:
            raise ValueError("`recurrent_layers` are among `encoder_layers`, so cannot be more.")
        return self

    def in_effect(self) -> Json:
        idle = {"recurrent_layers", "chunk_size", "bidirectional"}
        return self.model_dump(exclude=None if self.recurrent_layers else idle)


class Training(Strict):
    lr: PositiveFloat = 5e-4
    warmup_updates: PositiveInt = 4000
    adam_betas: tuple[Fraction, Fraction] = (0.9, 0.98)
    clip_norm: NonNegativeFloat = 0.0
    dropout: Fraction = 0.1
    label_smoothing: Fraction = 0.1
    batch_tokens: PositiveInt = 4096
    batches_per_update: PositiveInt = 4
    max_updates: PositiveInt = 300_000
    max_epochs: PositiveInt | None = None
    validate_every: PositiveInt = 2000
    patience: PositiveInt | None = 10
    dev_beam: PositiveInt = 4
    seed: Seed = 1
    optimizer: Literal["continue", "reset"] = "continue"
    select: Literal["bleu", "loss"] = "bleu"
    average_last: PositiveInt | None = None
    average_every: PositiveInt | None = None
    fairseq: dict[Name, bool | int | float | str | None] = {}

    def in_effect(self) -> Json:
        return self.model_dump() | {
            "select": None if self.select == "bleu" else self.select,
            "average_every": self.average_last and self.average_every,
            "fairseq": self.fairseq_options or None,
        }

    @property
    def fairseq_options(self) -> Json:
        return {
            name.replace("-", "_"): value
            for name, value in self.fairseq.items()
            if value is not None and value is not False
        }


class Decode(Strict):
    beam: PositiveInt = 4
    length_penalty: NonNegativeFloat = 1.0
    int8: bool | None = None


class Sampling(Strict):
    top_k: PositiveInt | None = None
    temperature: PositiveFloat = 1.0
    seed: Seed = 1


class SystemDecode(Decode):
    """A system that was trained with `priming` has more choices."""

    primed: bool | None = None
    min_sim: Similarity | None = None
    store: StoreNames | None = None


class Subwords(Strict):
    method: Literal["sentencepiece", "bpe"] = "sentencepiece"
    size: PositiveInt = 32_000
    sample: PositiveInt | None = None
    joint: bool = True

    @property
    def lines_sampled(self) -> int:
        """SentencePiece holds some 25 bytes for each character, and BPE only a count of words."""
        return self.sample or (10_000_000 if self.method == "bpe" else 400_000)


class Vocabulary(Subwords):
    learn_from: list[Name] = []
    dictionary: FilesByLang | None = None
    sentencepiece: FilesByLang | None = None
    bpe_codes: FilesByLang | None = None


class System(Strict):
    """Every key is optional here, as a parent or a study may give it."""

    direction: Direction | Literal["reverse"] | None = None
    parent: Name | None = Field(None, alias="from")
    like: Name | None = None
    train: list[Name] = []
    weights: dict[Name, Annotated[float, Field(gt=0, le=100)]] = {}
    dev: list[Name] = []
    tags: list[Literal["domain", "corpus", "section", "bt"]] = []
    vocabulary: Name | None = None
    architecture: Name = "base"
    training: Training = Training()
    priming: Priming | None = None
    adapt: Adapt | None = None
    decode: SystemDecode = SystemDecode()
    members: list[Name] = []
    outputs: dict[Name, str] = {}
    checkpoint: str | None = None
    trusted: bool = False
    seeds: list[Seed] = []
    needs: list[Name] = []
