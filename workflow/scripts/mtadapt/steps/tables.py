"""Steps that collect results into a TSV."""

import logging

from mtadapt.report import tables
from mtadapt.store.files import Json, read_manifest
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def table(job: Job) -> Json:
    for warning in job.context["warnings"]:
        log.warning(warning)
    scores, facts = _manifests(job, "scores"), _manifests(job, "facts")
    return _write(job, tables.results_table(job.settings, scores, facts))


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
