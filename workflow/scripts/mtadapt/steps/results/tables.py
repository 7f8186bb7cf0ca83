"""Steps that collect results into a TSV."""

import logging
from collections.abc import Iterable, Sequence

from pandas import DataFrame

from mtadapt.corpora.corpus import Corpus
from mtadapt.metrics.scores import gain_interval, paired_p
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
    manifest = _write(job, tables.results_table(spec, _Comparing(spec)))
    presented = Presented.read(job.folder / "table.tsv")
    write_lines(job.folder / "table.md", typesetting.markdown(presented))
    write_lines(job.folder / "table.tex", typesetting.latex(presented))
    return manifest


class _Comparing:
    def __init__(self, spec: TableSpec) -> None:
        self._scores = [score.spec for score in spec.scores]

    def p(self, metric: str, baseline: int, system: int) -> float:
        before, after = (self._outputs(metric, index) for index in (baseline, system))
        return paired_p(metric, before, after, *self._references(metric, system))

    def interval(self, metric: str, pairs: Sequence[tuple[int, int]]) -> float:
        outputs = [(self._outputs(metric, a), self._outputs(metric, b)) for a, b in pairs]
        return gain_interval(metric, outputs, *self._references(metric, pairs[0][1]))

    def _outputs(self, metric: str, index: int) -> list[str]:
        scored = self._scores[index]
        return _as_scored(metric, stored_lines(scored.translation.path), scored.langs[1])

    def _references(self, metric: str, index: int) -> tuple[list[str], str]:
        corpus, lang = Corpus(self._scores[index].corpus.folder), self._scores[index].langs[1]
        return _as_scored(metric, corpus.side(lang), lang), lang


def _as_scored(metric: str, lines: Iterable[str], lang: str) -> list[str]:
    return tokenised(list(lines), lang) if metric == "tokenised_bleu" else list(lines)


def list_scores(spec: ListScoresSpec, job: Job) -> Json:
    return _write(job, tables.results_of(spec.scores).reindex(columns=tables.TIDY_COLUMNS))


def list_cleaning(spec: ListCleaningSpec, job: Job) -> Json:
    return _write(job, tables.cleaning_counts(spec))


def _write(job: Job, frame: DataFrame) -> Json:
    """pandas's own writer would leave a spreadsheet to run what starts like a formula."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy()
    write_tsv(job.folder / "table.tsv", list(frame), cells)
    return {"rows": len(frame)}
