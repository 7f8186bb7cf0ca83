"""Steps that collect results into a TSV."""

import logging
from functools import partial

from pandas import DataFrame

from mtadapt.corpora.corpus import Corpus
from mtadapt.metrics.scores import paired_p
from mtadapt.report import tables, typesetting
from mtadapt.report.presentation import Presented
from mtadapt.stages.results import ListCleaningSpec, ListScoresSpec, TableSpec
from mtadapt.steps.results.scoring import tokenised
from mtadapt.store.files import Json, stored_lines, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def table(spec: TableSpec, job: Job) -> Json:
    for warning in spec.warnings:
        log.warning(warning)
    manifest = _write(job, tables.results_table(spec, partial(_paired_test, spec)))
    presented = Presented.read(job.folder / "table.tsv")
    write_lines(job.folder / "table.md", typesetting.markdown(presented))
    write_lines(job.folder / "table.tex", typesetting.latex(presented))
    return manifest


def _paired_test(spec: TableSpec, metric: str, baseline: int, system: int) -> float:
    before, after = (spec.scores[index].spec for index in (baseline, system))
    lang = after.langs[1]
    texts = [list(stored_lines(scored.translation.path)) for scored in (before, after)]
    texts.append(list(Corpus(after.corpus.folder).side(lang)))
    if metric == "tokenised_bleu":
        texts = [tokenised(lines, lang) for lines in texts]
    return paired_p(metric, texts[0], texts[1], texts[2], lang)


def list_scores(spec: ListScoresSpec, job: Job) -> Json:
    return _write(job, tables.results_of(spec.scores).reindex(columns=tables.TIDY_COLUMNS))


def list_cleaning(spec: ListCleaningSpec, job: Job) -> Json:
    return _write(job, tables.cleaning_counts(spec))


def _write(job: Job, frame: DataFrame) -> Json:
    """pandas's own writer would leave a spreadsheet to run what starts like a formula."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy()
    write_tsv(job.folder / "table.tsv", list(frame), cells)
    return {"rows": len(frame)}
