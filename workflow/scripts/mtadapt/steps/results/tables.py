"""Steps that collect results into a TSV."""

import logging

from pandas import DataFrame

from mtadapt.corpora.corpus import Corpus
from mtadapt.models.bundle import Bundle
from mtadapt.report import tables, typesetting
from mtadapt.report.presentation import COLUMNS, Presented
from mtadapt.stages.results import ListCleaningSpec, ListScoresSpec, RunningCostSpec, TableSpec
from mtadapt.store.files import Json, write_lines, write_manifest
from mtadapt.store.jobs import Job, seconds_of
from mtadapt.store.tsv import write_tsv
from mtadapt.words import count_words

log = logging.getLogger(__name__)

# A job's time is recorded in tenths of a second.
_LEAST_SECONDS = 0.1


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


def running_cost(spec: RunningCostSpec, job: Job) -> Json:
    """The speed is that of the job that translated, with its loading, on its own device."""
    decoded, precision = spec.translation.spec, spec.translation.result().get("precision")
    lines = Corpus(spec.corpus.folder).side(decoded.source)
    words = sum(count_words(line, decoded.source) for line in lines)
    bundles = [Bundle.open(model.folder) for model in spec.models]
    megabytes = sum(bundle.megabytes(precision) for bundle in bundles)
    return {
        "megabytes": round(megabytes),
        "words_a_second": round(words / max(seconds_of(spec.translation), _LEAST_SECONDS)),
    }


def list_scores(spec: ListScoresSpec, job: Job) -> Json:
    return _write(job, tables.results_of(spec.scores).reindex(columns=tables.TIDY_COLUMNS))


def list_cleaning(spec: ListCleaningSpec, job: Job) -> Json:
    return _write(job, tables.cleaning_counts(spec))


def _write(job: Job, frame: DataFrame) -> Json:
    """pandas's own writer would leave a spreadsheet to run what starts like a formula."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy()
    write_tsv(job.folder / "table.tsv", list(frame), cells)
    return {"rows": len(frame)}
