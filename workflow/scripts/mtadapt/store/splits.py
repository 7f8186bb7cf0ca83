"""Which lines are held out. This is kept beside the config, so that it outlives `results/`."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from mtadapt.errors import DamagedFileError, UserError
from mtadapt.store.files import Json, read_manifest, write_manifest

FOLDER = Path("splits")

Mark = str
"""Hashes of a line and of each of its sides, with spaces between them. It reveals no text."""


class Draw(BaseModel):
    whole_documents: bool
    marks: list[Mark]


class Split(BaseModel):
    name: str
    corpus: str
    recipe: Json
    """The role, the size and all else that asks for another set when it changes."""
    draw: str
    draws: list[Draw] = []
    """There is a further one for each time that the corpus lost most of the set."""

    def continues(self, earlier: "Split", corpus_names: Container[str]) -> bool:
        """Tell whether an earlier set is this one. One that was renamed is known by its corpus."""
        if earlier.name in corpus_names:
            return (earlier.name, earlier.recipe) == (self.name, self.recipe)
        return (earlier.corpus, earlier.recipe) == (self.corpus, self.recipe)

    def write(self, path: Path) -> None:
        write_manifest(path, self.model_dump())


class Record(NamedTuple):
    path: Path
    split: Split


def records() -> Iterator[Record]:
    # The folder may hold a user's own files too.
    for path in sorted(FOLDER.glob("*.split.json")):
        try:
            yield Record(path, Split.model_validate(read_manifest(path)))
        except (DamagedFileError, ValidationError):
            raise UserError(
                f"{path} is damaged, and it tells which lines are held out. Restore it. If you "
                "delete it, the set is taken from results/, or else is drawn again."
            ) from None
