"""All that it takes to translate new text as the workflow translates a test set."""

from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.retrieval import WordMethod
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.store.files import read_manifest

DESCRIPTION = "translator.json"


class PrimingDescription(BaseModel):
    m: int
    min_sim: float | None
    taggings: list[Tagging]
    datastore: list[str] = Field(alias="store")
    shards: list[str]
    encoder: str | None = None
    encoder_tags: tuple[int, ...] = ()
    word_method: WordMethod | None = None
    sentence_model: str | None = None


class Description(BaseModel):
    """`models`, `memory`, and a priming's `datastore`, `shards` and models, are folders."""

    system: str
    langs: tuple[str, str]
    models: list[str]
    decode: Decode = Field(alias="search")
    fast_path: bool | None = None
    tagging: Tagging
    section: str
    """That of text under no heading."""
    headings: dict[str, str]
    priming: PrimingDescription | None
    is_primed: bool = False
    """Whether it learnt to use a neighbour, even if its own datastore is not worth asking."""
    memory: list[str] = []
    """The datastore's corpora that people translated, whose exact matches are returned."""
    glossary: str | None = None

    @classmethod
    def of_export(cls, folder: str | PathLike[str]) -> Self:
        if not (path := Path(folder, DESCRIPTION)).exists():
            raise UserError(f"There is no {path}. Name a folder that `mtadapt export` wrote.")
        return cls(**read_manifest(path))
