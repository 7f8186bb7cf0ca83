"""Scores, tables and the report."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from mtadapt.config.schema.base import Strict
from mtadapt.stages.audit import AuditSpec
from mtadapt.stages.kinds import CorpusInput, MixtureInput, ModelInput
from mtadapt.stages.models import DecodeSpec
from mtadapt.store.artefacts import Artefact, File, StoredFile
from mtadapt.store.files import Json
from mtadapt.store.specs import Context, Cost, OffIfEmpty, Spec, Stage, stored_as


class AdoptSpec(Spec):
    stage = Stage("adopt", "translation.json", "results.scoring.adopt")
    outputs: File
    corpus: CorpusInput
    test: Context[str]
    source: Context[str | None] = None


class ScoreLabels(Strict):
    system: str
    test: str
    section: str | None
    data: str
    budget: str


class ScoreSpec(Spec):
    stage = Stage(
        "score", "score.json", "results.scoring.score", version=4, preload="results.scoring.preload"
    )
    is_read_through = True
    translation: StoredFile
    corpus: CorpusInput
    references: Sequence[File] = ()
    """Beside the corpus's own."""
    mixtures: Sequence[MixtureInput]
    """All that the system was trained on."""
    unprimed_mixtures: Sequence[MixtureInput] = ()
    """The same with each pair once, if any is primed."""
    unprotected_text: Sequence[CorpusInput] = ()
    """The training text that was not cleaned against this set, so may hold it in longer lines."""
    langs: Sequence[str]
    labels: ScoreLabels
    pretrained: Context[str | None] = None
    """The model that the system descends from, whose training text is unknown."""


class LineScoresSpec(Spec):
    """A metric that only some tables show. Its result has `value` and `value_ci`."""

    translation: StoredFile
    corpus: CorpusInput
    langs: Sequence[str]


class CountTermsSpec(LineScoresSpec):
    stage = Stage("terms", "score.json", "results.line_scores.count_terms", version=2)
    glossary: File


class OwnMetricSpec(LineScoresSpec):
    stage = Stage("own_metric", "score.json", "results.line_scores.apply_own_metric")
    references: Sequence[File]
    code: str
    """The function's digest."""
    function: Context[str]


class FetchCometSpec(Spec):
    """A model of COMET has either a `name` on the Hub, or the `hparams` of a checkpoint here."""

    stage = Stage("fetch_comet", "model.json", "models.fetching.fetch_comet")
    name: str | None = None
    revision: str | None = None
    hparams: File | None = None
    encoder_files: Sequence[File] = ()
    """Where `hparams` names a folder as its encoder. COMET reads them in place."""
    stated: Context[str]
    """What messages call it."""
    mirror: Context[str | None] = None


class CometSpec(LineScoresSpec):
    stage = Stage("comet", "score.json", "results.line_scores.score_with_comet")
    cost = Cost("corpus", 12_000, 0, 30_000)
    references: Sequence[File]
    checkpoint: File | None
    """None takes the one that was fetched."""
    model: Artefact[FetchCometSpec] | None = None
    """None only in what the first release stored."""
    python: Context[str]


class RunningCostSpec(Spec):
    stage = Stage("running_cost", "cost.json", "results.tables.running_cost")
    translation: Artefact[DecodeSpec]
    corpus: CorpusInput
    models: Sequence[ModelInput]


Tested = Literal["p", "p_adjusted", "mark", "gain", "gain_ci"]
"""The statistics that set a score against its baseline's."""
Alike = Literal["gain_alike", "gain_alike_ci"]
"""The gain with quotes and apostrophes made alike, where that tells another story."""
NOTE = "note"
"""The column for what a reader must know about a row."""
UNPROTECTED = "not protected"
LEARNS = "learns the references"


class ScoreCell(Strict):
    """The mean of a metric over a table's `scores`, one for each seed, or a statistic of it."""

    scores: list[int]
    field: str
    statistic: Literal["ci", "sd", Tested, Alike] | None = None
    against: list[int] | None = None
    """The baseline's scores, for the statistics that compare."""
    lower_is_better: OffIfEmpty[bool] = False


class CountCell(Strict):
    """The sum of a field over some of a table's `counts`. For `int8`, its distinct values."""

    counts: list[int] = Field(alias="facts")
    field: str


class WinnerCell(Strict):
    """Marks a candidate's row, if the choice among a table's `counts` fell on it."""

    choice: int
    candidate: int


Cell = str | ScoreCell | CountCell | WinnerCell


class ScoreColumn(Strict):
    metric: str
    test: str
    lower_is_better: bool
    shows_gain: bool = True
    """Whether the forms for people give the gain a column, as the TSV always does."""
    directions: list[str] = Field(default_factory=list)
    """Of each row, or empty if it lacks this score. Only scores of one direction can be ranked."""
    corpora: list[str] = Field(default_factory=list)
    """The test sets behind `test`, which may be a group."""
    chose_winner: bool = False
    """Whether a row goes untested here, because a sweep's winner was chosen on these lines."""


class Control(Strict):
    """One of several rows that a row may be compared with. The highest `score` is taken."""

    row: int
    score: ScoreCell
    cells: dict[str, Cell]


class TableSpec(Spec):
    stage = Stage("table", "table.json", "results.tables.table", version=2)
    only_describes = True
    scores: Sequence[Artefact[ScoreSpec | LineScoresSpec]]
    counts: Sequence[Artefact[Any]] = stored_as("facts")
    """Surveys, cleaned corpora, models and shards of back-translations."""
    header: list[str]
    rows: list[dict[str, Cell]]
    score_columns: dict[str, ScoreColumn] = Field(default_factory=dict)
    controls: OffIfEmpty[list[Control] | None] = None
    warnings: Context[list[str]]


class ListScoresSpec(Spec):
    stage = Stage("list_scores", "table.json", "results.tables.list_scores")
    scores: Sequence[Artefact[ScoreSpec]]


class ListCleaningSpec(Spec):
    stage = Stage("list_cleaning", "table.json", "results.tables.list_cleaning")
    only_describes = True
    corpora: Sequence[CorpusInput]
    labels: list[dict[str, str]]


class WriteReportSpec(Spec):
    stage = Stage("report", "report.json", "results.report.write_report", version=2)
    tables: Sequence[Artefact[TableSpec]]
    scores: Sequence[Artefact[ScoreSpec]]
    models: Sequence[ModelInput]
    audit: Artefact[AuditSpec]
    general: Sequence[CorpusInput] = ()
    """Text from other domains, against which a test set's words are the domain's."""
    jobs: Sequence[Artefact[Any]]
    table_names: list[str] = stored_as("tables")
    outdated: list[str]
    data: str
    budget: str
    synthetic: bool
    without: list[str]
    corpora: list[str]
    """The test set of each score."""
    streams: OffIfEmpty[list[tuple[int, int]]] = Field(default_factory=list)
    """The places in `scores` of each system that learns, and of the same system frozen."""
    systems: list[str]
    """The name of each model."""
    graph: str
    can_draw: bool
    config: Json
    resolved: Json
