"""The shape of a model, and how it is trained."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from mtadapt.config.schema.base import Name, Seed, Strict
from mtadapt.store.files import Json

Fraction = Annotated[float, Field(ge=0, lt=1)]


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


class Lora(Strict):
    rank: PositiveInt = 16


class Training(Strict):
    lr: PositiveFloat = 5e-4
    relative_lr: PositiveFloat | None = None
    """In place of `lr`: each matrix's rate as a share of the size of its weights."""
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
    lora: Lora | None = None
    fairseq: dict[Name, bool | int | float | str | None] = {}

    def in_effect(self) -> Json:
        return self.model_dump() | {
            "select": None if self.select == "bleu" else self.select,
            "average_every": self.average_last and self.average_every,
            "fairseq": self.fairseq_options or None,
        }

    @property
    def fairseq_flags_off(self) -> list[str]:
        """`false` takes back an inherited `true`, and so is no part of the key."""
        return [name.replace("-", "_") for name, value in self.fairseq.items() if value is False]

    @property
    def fairseq_options(self) -> Json:
        return {
            name.replace("-", "_"): value
            for name, value in self.fairseq.items()
            if value is not None and value is not False
        }
