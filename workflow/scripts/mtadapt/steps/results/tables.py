"""Steps that collect results into a TSV."""

import logging

from pandas import DataFrame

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
    results = tables.ResultsTable(spec)
    manifest = _write(job, results.frame())
    about = {"columns": spec.settings()["score_columns"], "comparisons": len(results.comparisons)}
    write_manifest(job.folder / COLUMNS, about)
    presented = Presented.read(job.folder / "table.tsv")
    write_lines(job.folder / "table.md", typesetting.markdown(presented))
    write_lines(job.folder / "table.tex", typesetting.latex(presented))
    return {**manifest, "comparisons": results.unrounded_comparisons()}


def list_scores(spec: ListScoresSpec, job: Job) -> Json:
    return _write(job, tables.results_of(spec.scores).reindex(columns=tables.TIDY_COLUMNS))


def list_cleaning(spec: ListCleaningSpec, job: Job) -> Json:
    return _write(job, tables.cleaning_counts(spec))


def _write(job: Job, frame: DataFrame) -> Json:
    """pandas's own writer would leave a spreadsheet to run what starts like a formula."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy()
    write_tsv(job.folder / "table.tsv", list(frame), cells)
    return {"rows": len(frame)}
