"""Tables: a short form of systems by tests, and a long form that lays out each cell."""

from itertools import product
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from mtadapt.config.schema.base import Direction, FunctionName, Lang, Name, Strict, overlay, parse
from mtadapt.config.schema.corpora import Section
from mtadapt.config.schema.references import Refers
from mtadapt.config.schema.systems import SystemRecipe

Bleu = Literal["bleu", "tokenised_bleu"]
Metric = Literal[Bleu, "chrf", "ter", "numbers", "units"]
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
OfRunning = Literal["megabytes", "words_a_second"]
Shown = Literal[
    OfScore, OfCorpus, OfModel, OfTraining, OfRunning, "teacher_hours", "headings", "terms"
]
"""What a column can show, beside the metrics that a config defines."""
MOST_SWEPT = 100
_NOT_SWEPT = ("like", "from", "members", "seeds", "needs", "outputs")


class MetricRecipe(Strict):
    function: FunctionName | None = None
    comet: str | None = None
    """A model's name on the Hub, or its checkpoint."""
    python: str = ".comet/bin/python"
    lower_is_better: bool = False

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if bool(self.function) == bool(self.comet):
            raise ValueError("give either `function` or `comet`.")
        return self


class Column(Strict):
    show: str = "bleu"
    test: Annotated[Name | None, Refers("corpus")] = None
    section: Section | None = None
    of: Name | None = None
    lang: Lang | None = None
    direction: Direction | None = None
    otherwise: str | None = None


class Row(Strict):
    id: str
    system: Annotated[Name | None, Refers("system")] = None
    systems: Annotated[dict[Name, Name], Refers("system")] = {}
    corpus: Annotated[Name | None, Refers("corpus")] = None
    corpora: Annotated[dict[Name, Name], Refers("corpus")] = {}
    section: Section | None = None
    show: str | None = None
    baseline: str | None = None
    labels: dict[str, str] = {}
    published: dict[str, str] = {}


class Sweep(Strict):
    system: Annotated[Name, Refers("system")]
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    setting: str | None = None
    values: list[Any] | None = Field(None, min_length=1)
    winner: Name | None = None
    by: str = "bleu"

    @property
    def settings(self) -> dict[str, list[Any]]:
        return {self.setting: self.values} if self.setting and self.values else self.grid

    def points(self, where: str) -> list[SystemRecipe]:
        """Give what each combination of the values changes in the swept system."""
        changes = [
            [_nested(path, value) for value in values] for path, values in self.settings.items()
        ]
        return [parse(SystemRecipe, overlay(*point), where) for point in product(*changes)]

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if bool(self.grid) == bool(self.setting) or bool(self.setting) != bool(self.values):
            raise ValueError("give either `grid`, or `setting` and `values`.")
        for path in self.settings:
            key = path.partition(".")[0]
            if key in _NOT_SWEPT:
                raise ValueError(f"`{key}` cannot be swept. List the systems.")
        count = prod(map(len, self.settings.values()))
        if count > MOST_SWEPT:
            raise ValueError(
                f"this grid makes {count:,} systems, where {MOST_SWEPT} is the most. "
                "Sweep fewer values, or a few settings at a time."
            )
        return self


def _nested(path: str, value: Any) -> dict[str, Any]:
    key, _, rest = path.partition(".")
    return {key: _nested(rest, value) if rest else value}


class Table(Strict):
    systems: Annotated[list[Name], Refers("system")] = []
    sweep: Sweep | None = None
    baseline: str | None = None
    controls: dict[str, list[str]] = {}
    """For some rows, others to be compared with in place of `baseline`: the best that is there."""
    tests: Annotated[list[Name], Refers("corpus")] = []
    metrics: list[str] = []
    glossary: str | None = None
    """For the metric `terms`. By default, that of the first system that has one."""
    optional_tests: Annotated[list[Name], Refers("corpus", needed="never")] = []
    """Groups that are scored too, unless they are empty."""
    with_parent: bool = False
    """Whether the pretrained model that the first system descends from gets a row before it."""
    with_gains: bool = False
    """Whether a score that is tested is followed by its gain, and the interval of that."""
    on_request: bool = False
    """Whether the default target, and the report until the table is built, leave it out."""
    columns: dict[str, Column] = {}
    rows: list[Row] = []

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if sum(map(bool, (self.systems, self.rows, self.sweep))) != 1:
            raise ValueError("give one of `systems`, `rows` and `sweep`.")
        if self.metrics and self.columns:
            raise ValueError("give either `metrics` or `columns`, each of which has its `show`.")
        if not self.tests and not self.columns:
            raise ValueError("`tests` is missing: name the test sets to score on.")
        return self
