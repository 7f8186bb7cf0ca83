"""Priming with a sentence's neighbours in a store, and fine-tuning on them."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from mtadapt.plan.schema.base import Name, Strict


def _check_similarity(value: float) -> float:
    if not -1 <= value <= 1:
        raise ValueError(f"a similarity is a cosine, from -1 to 1, not {value:g}.")
    return value


def _check_store(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise ValueError("the store is empty. Name a parallel corpus, or remove the key.")
    return names


Similarity = Annotated[float, AfterValidator(_check_similarity)]
StoreNames = Annotated[tuple[Name, ...], AfterValidator(_check_store)]


class Retrieval(Strict):
    encoder: Name | None = None
    store: StoreNames | None = None
    k: int = Field(default=10, ge=1, le=100)


class Priming(Retrieval):
    m: PositiveInt = 1
    train_min_sim: Similarity | None = None
    baseline: Name | None = None


class Adapt(Retrieval):
    to: Name | None = None
    min_sim: Similarity | None = None
    epochs: PositiveInt = 2
