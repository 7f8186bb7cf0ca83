"""Steps that collect results into a TSV."""

import logging
from functools import partial

from mtadapt.corpora.corpus import Corpus
from mtadapt.metrics.scores import paired_p
from mtadapt.report import tables, typesetting
from mtadapt.report.presentation import Presented
from mtadapt.steps.scoring import tokenised
from mtadapt.store.files import Json, read_manifest, stored_lines, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def table(job: Job) -> Json:
    for warning in job.context["warnings"]:
        log.warning(warning)
    scores, facts = _manifests(job, "scores"), _manifests(job, "facts")
    rows = tables.results_table(job.settings, scores, facts, partial(_paired_test, job))
    manifest = _write(job, rows)
    presented = Presented.read(job.folder / "table.tsv")
    write_lines(job.folder / "table.md", typesetting.markdown(presented))
    write_lines(job.folder / "table.tex", typesetting.latex(presented))
    return manifest


def _paired_test(job: Job, metric: str, baseline: int, system: int) -> float:
    before, after = (Job(job.inputs("scores")[index]) for index in (baseline, system))
    lang = after.settings["langs"][1]
    texts = [list(stored_lines(scored.input("translation"))) for scored in (before, after)]
    texts.append(list(Corpus(after.input("corpus")).side(lang)))
    if metric == "tokenised_bleu":
        texts = [tokenised(lines, lang) for lines in texts]
    return paired_p(metric, texts[0], texts[1], texts[2], lang)


def list_scores(job: Job) -> Json:
    return _write(job, tables.tidy_scores(_manifests(job, "scores")))


def list_cleaning(job: Job) -> Json:
    manifests = _manifests(job, "corpora")
    return _write(job, tables.cleaning_counts(job.settings["labels"], manifests))


def _manifests(job: Job, role: str) -> list[Json]:
    return [read_manifest(Job(folder).manifest) for folder in job.inputs(role)]


def _write(job: Job, rows: list[Json]) -> Json:
    header = list(dict.fromkeys(column for row in rows for column in row))
    write_tsv(job.folder / "table.tsv", header, ([row.get(c) for c in header] for row in rows))
    return {"rows": len(rows)}
