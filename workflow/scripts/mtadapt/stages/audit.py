"""Looking at corpora, and changing none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mtadapt.stages.aligning import RateSimilaritySpec
from mtadapt.stages.kinds import CorpusInput
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Cost, Spec, Stage

MATCH_LEVELS = (0.5, 0.7, 0.9)
MATCH_COLUMNS = [f"percent_from_{level}" for level in MATCH_LEVELS]
AUDIT_TABLES = {
    "corpora": [
        *("corpus", "role", "routes", "lines", "documents", "kept", "removed", "not_imported"),
        *("lost", "percent_lost"),
    ],
    "overlap": [
        *("corpus", "routes", "set", "lines", "documents"),
        *("lines_after_cleaning", "documents_after_cleaning", "example"),
        *("short_lines", "short_lines_after_cleaning"),
    ],
    "leaks": [
        *("corpus", "routes", "set", "cleaning", "kind", "set_line", "file", "line", "document"),
        *("copies", "language", "set_text", "text"),
    ],
    "misaligned": [
        *("corpus", "first", "last", "line_in_file", "shift", "evidence", "example", "remedy"),
    ],
    "removed": ["corpus", "routes", "reason", "count", "line", "text", "file", "why"],
    "lengths": ["corpus", "language", "words", "empty", "median", "95th_percentile", "longest"],
    "headings": ["corpus", "language", "heading", "count"],
    "repetition": ["corpus", "set", "language", "lines", *MATCH_COLUMNS, "priming"],
    "alignment": ["corpus", "link", "count", "example"],
    "similarity": ["corpus", "from", "pairs", "min_similarity"],
    "borderline": ["corpus", "similarity", "filter", "line_in_file", "example"],
}
"""With their columns."""


class SurveySpec(Spec):
    stage = Stage("survey", "survey.json", "results.audit.survey", version=2)
    cost = Cost("corpus")
    corpus: CorpusInput


class SurveySimilaritySpec(Spec):
    stage = Stage("survey_similarity", "survey.json", "results.audit.survey_similarity")
    cost = Cost("corpus")
    corpus: CorpusInput
    similarities: Sequence[Artefact[RateSimilaritySpec]]
    min_similarity: float


class FindOverlapSpec(Spec):
    stage = Stage("overlap", "overlap.json", "results.audit.find_overlap", version=2)
    only_describes = True
    cost = Cost("corpus", 1000, 0, 60)
    corpus: CorpusInput
    sets: Sequence[CorpusInput]
    id_lists: Sequence[File]


class MeasureRepetitionSpec(Spec):
    stage = Stage("repetition", "repetition.json", "results.audit.measure_repetition")
    only_describes = True
    cost = Cost("corpus", 2500, 0, 60)
    corpus: CorpusInput
    sets: Sequence[CorpusInput]
    lang: str


@dataclass(frozen=True)
class AuditedRepetition:
    language: str
    sets: list[str]
    finding: int


@dataclass(frozen=True)
class AuditedCleaning:
    routes: list[str]
    cleaned: int
    overlap: int


@dataclass(frozen=True)
class AuditedCorpus:
    """Each number, here and in the lists, is a position in the audit's `findings`."""

    name: str
    role: str
    sets: list[str]
    imported: int
    whole: int
    survey: int
    overlap: int
    cleanings: list[AuditedCleaning]
    repetitions: Sequence[AuditedRepetition] = ()
    similarity: int | None = None
    leave_out: Sequence[tuple[int, int]] = ()
    takes_leave_out: bool = False
    selected_from: Sequence[str] = ()
    id_lists: Sequence[Sequence[str]] = ()
    """For each list of protected ids, the sets that name it."""


class AuditSpec(Spec):
    stage = Stage("audit", "audit.json", "results.audit.audit", version=2)
    only_describes = True
    is_read_through = True
    findings: Sequence[Artefact[Any]]
    corpora: Sequence[AuditedCorpus]
    data: str
    without: Sequence[str]
