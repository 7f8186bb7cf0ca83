"""Priming with a sentence's neighbours in a datastore, and fine-tuning on them."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, PositiveInt

from mtadapt.config.schema.base import Name, Strict
from mtadapt.config.schema.references import Refers
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import unknown

ENCODER = "encoder"
WordMethod = Literal["fuzzy", "bm25", "random"]
"""`random` is the control of the others: any pairs at all, and the same for the same query."""
USUAL_K = 10


def _check_retriever(name: str) -> str:
    known = [ENCODER, *get_args(WordMethod)]
    if name not in known and "/" not in name:
        raise ValueError(
            f"{unknown('retriever', name, known)} A sentence-embedding model is named as in "
            "sentence-transformers/LaBSE, or ./FOLDER."
        )
    return name


def _check_similarity(value: float) -> float:
    if not -1 <= value <= 1:
        raise ValueError(f"a similarity is a number from -1 to 1, not {value:g}.")
    return value


def _check_datastore(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise ValueError("the datastore is empty. Name a parallel corpus, or remove the key.")
    return names


Similarity = Annotated[float, AfterValidator(_check_similarity)]
DatastoreNames = Annotated[tuple[Name, ...], AfterValidator(_check_datastore)]
PrimedShare = Annotated[float, Field(gt=0, le=1)] | Literal["both"]
"""Of the passes over a pair, those that show it primed. `both` shows it both ways in each."""


class Retrieval(Strict):
    retriever: Annotated[str, AfterValidator(_check_retriever)] | None = None
    encoder: Annotated[Name | None, Refers("system")] = None
    datastore: Annotated[DatastoreNames | None, Refers("corpus")] = Field(None, alias="store")
    k: int = Field(default=USUAL_K, ge=1, le=100)


class Priming(Retrieval):
    m: PositiveInt = 1
    train_min_sim: Similarity | None = None
    baseline: Annotated[Name | None, Refers("system", needed="never")] = None
    recipe: Literal["fair", "paper"] = "fair"
    """Gives the defaults of `share`, `batch_by` and `decode.min_sim`."""
    share: PrimedShare | None = None
    batch_by: Literal["pairs", "tokens"] | None = None


class Adapt(Retrieval):
    to: Annotated[Name | None, Refers("corpus")] = None
    min_sim: Similarity | None = None
    epochs: PositiveInt = 2


class PrimeSettings(Strict):
    """How a job makes primes of the neighbours that it is given."""

    langs: Sequence[str]
    taggings: Sequence[Tagging]
    """One for each corpus of the datastore."""
    m: int
    min_sim: float | None
