"""Priming with a sentence's neighbours in a datastore, and fine-tuning on them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from mtadapt.config.schema.base import Name, Strict
from mtadapt.encoding.tags import Tagging


def _check_similarity(value: float) -> float:
    if not -1 <= value <= 1:
        raise ValueError(f"a similarity is a cosine, from -1 to 1, not {value:g}.")
    return value


def _check_datastore(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise ValueError("the datastore is empty. Name a parallel corpus, or remove the key.")
    return names


Similarity = Annotated[float, AfterValidator(_check_similarity)]
DatastoreNames = Annotated[tuple[Name, ...], AfterValidator(_check_datastore)]


class Retrieval(Strict):
    encoder: Name | None = None
    datastore: DatastoreNames | None = Field(None, alias="store")
    k: int = Field(default=10, ge=1, le=100)


class Priming(Retrieval):
    m: PositiveInt = 1
    train_min_sim: Similarity | None = None
    baseline: Name | None = None


class Adapt(Retrieval):
    to: Name | None = None
    min_sim: Similarity | None = None
    epochs: PositiveInt = 2


class PrimeSettings(Strict):
    """How a job makes primes of the neighbours that it is given."""

    langs: Sequence[str]
    taggings: Sequence[Tagging]
    """One for each corpus of the datastore."""
    m: int
    min_sim: float | None
