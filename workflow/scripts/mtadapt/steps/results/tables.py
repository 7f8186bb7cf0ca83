"""Steps that collect results into a TSV."""

import logging
from collections.abc import Sequence
from functools import cache

from pandas import DataFrame

from mtadapt.metrics.resampling import Scored, gain_interval, paired_p
from mtadapt.metrics.statistics_file import read_statistics
from mtadapt.report import tables, typesetting
from mtadapt.report.presentation import COLUMNS, Presented
from mtadapt.stages.results import ListCleaningSpec, ListScoresSpec, TableSpec
from mtadapt.store.files import Json, write_lines, write_manifest
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def table(spec: TableSpec, job: Job) -> Json:
    for warning in spec.warnings:
        log.warning(warning)
    manifest = _write(job, tables.results_table(spec, _Comparing(spec)))
    write_manifest(job.folder / COLUMNS, {"columns": spec.settings()["score_columns"]})
    presented = Presented.read(job.folder / "table.tsv")
    write_lines(job.folder / "table.md", typesetting.markdown(presented))
    write_lines(job.folder / "table.tex", typesetting.latex(presented))
    return manifest


class _Comparing:
    def __init__(self, spec: TableSpec) -> None:
        self._scores, self._read = spec.scores, cache(self._read_once)

    def p(self, metric: str, baseline: int, system: int) -> float:
        return paired_p(self._read(metric, baseline), self._read(metric, system))

    def interval(self, metric: str, pairs: Sequence[tuple[int, int]]) -> float:
        return gain_interval([(self._read(metric, a), self._read(metric, b)) for a, b in pairs])

    def _read_once(self, metric: str, index: int) -> Scored:
        score = self._scores[index]
        return read_statistics(score.folder, metric, score.spec.langs[1])


def list_scores(spec: ListScoresSpec, job: Job) -> Json:
    return _write(job, tables.results_of(spec.scores).reindex(columns=tables.TIDY_COLUMNS))


def list_cleaning(spec: ListCleaningSpec, job: Job) -> Json:
    return _write(job, tables.cleaning_counts(spec))


def _write(job: Job, frame: DataFrame) -> Json:
    """pandas's own writer would leave a spreadsheet to run what starts like a formula."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy()
    write_tsv(job.folder / "table.tsv", list(frame), cells)
    return {"rows": len(frame)}
