"""Stages that make the same kind of folder, so that any of them can be an input of that kind."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from mtadapt.corpora.corpus import SIDECAR, text_file
from mtadapt.installation import DEFAULT_FAMILY
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Content, Spec

FamilyName = Annotated[str, Field(exclude_if=lambda name: name == DEFAULT_FAMILY)]


class CorpusSpec(Spec):
    content = Content(text_file("*"), SIDECAR)
    langs: Sequence[str] | None = None
    """None keeps those of the first input."""


class VocabularySpec(Spec):
    is_reusable = True
    method: str | None = None
    """None is SentencePiece."""
    separate: Sequence[str] | None = None
    """The languages, if each has subwords of its own."""


class MixtureSpec(Spec):
    is_read_through = True
    content = Content("examples.npy")
    langs: Sequence[str]


class ModelSpec(Spec):
    is_reusable = True
    content = Content("model.pt")
    langs: Sequence[str]
    family: FamilyName = DEFAULT_FAMILY


class ShardSpec(Spec):
    """A job that takes one run of a corpus's lines."""

    is_reusable = True
    shard: int = 0
    shards: int

    def span(self, lines: int) -> tuple[int, int]:
        return lines * self.shard // self.shards, lines * (self.shard + 1) // self.shards


CorpusInput = Artefact[CorpusSpec]
VocabularyInput = Artefact[VocabularySpec]
MixtureInput = Artefact[MixtureSpec]
ModelInput = Artefact[ModelSpec]


def langs_of(corpus: CorpusInput) -> list[str]:
    return list(corpus.spec.langs or langs_of(next(corpus.upstream())))
