"""How a model searches for translations."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from mtadapt.config.schema.base import Seed, Strict
from mtadapt.store.files import Json

Precision = Literal["float32", "float16", "bfloat16", "int8"]
MOST_SENTENCES_BEFORE = 10
_INT8_BY_PRECISION: dict[Precision | None, bool] = {"int8": True, "float32": False}


class Decode(Strict):
    beam: PositiveInt = 4
    length_penalty: NonNegativeFloat = 1.0
    precision: Precision | None = None
    """What the model computes in, on any device. Unless it is set, that is float32."""
    cut_above: PositiveInt | None = None
    """A source of more pieces is cut at its punctuation, and translated in parts.

    Unless it is set, only the sources of a model that is known to break off are cut.
    """
    sentences_before: int | None = Field(default=None, ge=1, le=MOST_SENTENCES_BEFORE)
    """How many of a document's last sentences a language model's prompt shows."""
    terms: Literal["matching", "random"] | None = None
    """The glossary's terms that it shows: the sentence's own, or as many others as a control."""

    @model_validator(mode="before")
    @classmethod
    def _read_int8(cls, data: Any) -> Any:
        """`int8: true` is `precision: int8`, so either overrides the other in a weaker layer."""
        if not isinstance(data, Mapping) or "int8" not in data:
            return data
        stated = dict(data)
        int8 = stated.pop("int8")
        if int8 is None:
            return {"precision": None} | stated
        if not isinstance(int8, bool):
            raise ValueError(f"`int8` must be true or false, not {int8!r}.")
        precision = "int8" if int8 else "float32"
        if stated.get("precision") not in (None, precision):
            raise ValueError("give either `precision` or `int8`, not both.")
        return stated | {"precision": precision}

    @property
    def int8(self) -> bool | None:
        """The precision as `int8` spells it, if it can. Keys and sweeps have it in this form."""
        return _INT8_BY_PRECISION.get(self.precision)

    def decoding(self, sampling: "Sampling | None" = None) -> "Decoding":
        beam = 1 if sampling else self.beam
        stated = self.model_dump(include=set(Decode.model_fields))
        return Decoding.model_validate(stated | {"beam": beam, "sampling": sampling})


class Sampling(Strict):
    top_k: PositiveInt | None = None
    temperature: PositiveFloat = 1.0
    seed: Seed = 1


class Decoding(Decode):
    """How an engine searches, for all of its requests alike."""

    sampling: Sampling | None = None

    def in_effect(self) -> Json:
        settings = self.model_dump(exclude={"length_penalty"} if self.sampling else {"sampling"})
        return settings if self.int8 is None else settings | {"precision": None, "int8": self.int8}
