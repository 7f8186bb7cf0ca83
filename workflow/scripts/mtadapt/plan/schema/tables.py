"""Tables: a short form of systems by tests, and a long form that lays out each cell."""

from typing import Literal, Self

from pydantic import model_validator

from mtadapt.plan.schema.base import Direction, Lang, Name, Strict
from mtadapt.plan.schema.corpora import Section

OfScore = Literal["bleu", "tokenised_bleu", "chrf", "sentences", "seen", "system"]
OfCorpus = Literal["lines", "words", "documents", "kept"]
OfModel = Literal[
    "encoder_layers",
    "recurrent_layers",
    "decoder_layers",
    "heads",
    "width",
    "feed_forward",
    "source_symbols",
    "target_symbols",
    "parameters",
]
Shown = Literal[OfScore, OfCorpus, OfModel, "headings"]


class Column(Strict):
    show: Shown = "bleu"
    test: Name | None = None
    section: Section | None = None
    of: Name | None = None
    lang: Lang | None = None
    direction: Direction | None = None
    otherwise: str | None = None


class Row(Strict):
    id: str
    system: Name | None = None
    systems: dict[Name, Name] = {}
    corpus: Name | None = None
    corpora: dict[Name, Name] = {}
    section: Section | None = None
    show: Shown | None = None
    labels: dict[str, str] = {}
    published: dict[str, str] = {}


class Table(Strict):
    systems: list[Name] = []
    tests: list[Name] = []
    columns: dict[str, Column] = {}
    rows: list[Row] = []

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if bool(self.systems) == bool(self.rows):
            raise ValueError("give either `systems` or `rows`.")
        if not self.tests and not self.columns:
            raise ValueError("`tests` is missing: name the test sets to score on.")
        return self
