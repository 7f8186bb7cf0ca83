"""All that it takes to translate new text as the workflow translates a test set."""

from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.retrieval import WordMethod
from mtadapt.corpora.reading.saved import SavedFiles
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import DamagedFileError, UserError
from mtadapt.store.files import read_manifest

DESCRIPTION = "translator.json"
README, REQUIREMENTS, CODE = BESIDE_DESCRIPTION = ("README.md", "requirements.txt", "mtadapt")
"""The parts of an export that its description does not name."""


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
    saved_files: dict[str, SavedFiles] = {}
    """In a project, the user's files behind a folder of `memory`, which hold more than it does."""
    glossary: str | None = None
    sizes: dict[str, int] = {}
    """In an export, the bytes of each file in those folders, which show a copy that broke off."""

    @classmethod
    def of_export(cls, folder: str | PathLike[str]) -> Self:
        """Read an export's description, and refuse a folder that is not whole."""
        path = Path(folder, DESCRIPTION)
        if not path.exists():
            raise UserError(f"There is no {path}. Name a folder that `mtadapt export` wrote.")
        try:
            description = cls(**read_manifest(path))
        except (DamagedFileError, ValidationError) as error:
            raise _damaged(path) from error
        for name, size in description.sizes.items():
            file = Path(folder, name)
            if not file.is_file() or file.stat().st_size != size:
                raise _damaged(file)
        return description

    def folders(self) -> list[str]:
        folders = [*self.models, *self.memory]
        priming = self.priming
        if priming:
            encoders = filter(None, (priming.encoder, priming.sentence_model))
            folders += [*priming.datastore, *priming.shards, *encoders]
        return folders


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged or missing. Copy the export again, or export again.")
