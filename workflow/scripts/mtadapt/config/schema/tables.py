"""Tables: a short form of systems by tests, and a long form that lays out each cell."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mtadapt.config.schema.base import Direction, Lang, Name, Strict
from mtadapt.config.schema.corpora import Section

Bleu = Literal["bleu", "tokenised_bleu"]
WithInterval = Literal[Bleu, "chrf", "ter"]
Metric = Literal[WithInterval, "numbers", "units"]
OfScore = Literal[Metric, "sentences", "seen", "system"]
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
OfTraining = Literal["updates", "hours"]
Shown = Literal[OfScore, OfCorpus, OfModel, OfTraining, "headings"]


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
    baseline: str | None = None
    labels: dict[str, str] = {}
    published: dict[str, str] = {}


class Sweep(Strict):
    system: Name
    setting: str
    values: list[Any] = Field(min_length=1)


class Table(Strict):
    systems: list[Name] = []
    sweep: Sweep | None = None
    baseline: str | None = None
    controls: dict[str, list[str]] = {}
    """For some rows, others to be compared with in place of `baseline`: the best that is there."""
    tests: list[Name] = []
    optional_tests: list[Name] = []
    """Groups that are scored too, unless they are empty."""
    with_parent: bool = False
    """Whether the pretrained model that the first system descends from gets a row before it."""
    with_gains: bool = False
    """Whether a BLEU that is tested is followed by its gain, and the interval of that."""
    on_request: bool = False
    """Whether the default target, and the report until the table is built, leave it out."""
    columns: dict[str, Column] = {}
    rows: list[Row] = []

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if sum(map(bool, (self.systems, self.rows, self.sweep))) != 1:
            raise ValueError("give one of `systems`, `rows` and `sweep`.")
        if not self.tests and not self.columns:
            raise ValueError("`tests` is missing: name the test sets to score on.")
        return self
