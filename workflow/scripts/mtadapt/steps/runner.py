"""Running the step that a folder's spec names."""

import time
from collections.abc import Callable
from importlib import import_module

from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC
from mtadapt.store.files import Json, read_manifest, remove, write_manifest
from mtadapt.store.jobs import USAGE, Job

# Imported on demand: most steps take less time than importing torch does.
STEPS = {
    "download": "download.download",
    "synthesise": "synthetic.synthesise",
    "import": "sources.import_corpus",
    "section": "sources.mark_sections",
    "select": "selection.select",
    "language_id": "cleaning.learn_language_id",
    "clean": "cleaning.clean",
    "retrieve": "selection.retrieve",
    "gather": "selection.gather",
    "backtranslate": "translation.backtranslate",
    "merge": "selection.merge",
    "pool": "ranking.pool",
    "language_models": "ranking.learn_language_models",
    "rate_domain": "ranking.rate_domain",
    "rate_pairs": "ranking.rate_pairs",
    "rank": "ranking.rank",
    "vocabulary": "encoding.learn_vocabulary",
    "import_vocabulary": "encoding.import_vocabulary",
    "encode": "encoding.encode",
    "tag": "encoding.tag",
    "embed": "embedding.embed",
    "search": "searching.search_shard",
    "neighbours": "priming.merge_neighbours",
    "prime": "priming.prime",
    "adapt": "priming.adapt",
    "spell": "encoding.spell",
    "train": "training.train",
    "import_model": "pretrained.import_model",
    "measure": "training.measure",
    "decode": "translation.decode",
    "adopt": "scoring.adopt",
    "score": "scoring.score",
    "bands": "bands.score_bands",
    "table": "tables.table",
    "survey": "audit.survey_corpus",
    "overlap": "audit.find_overlap",
    "audit": "audit.write_audit",
    "report": "report.write_report",
    "list_scores": "tables.list_scores",
    "list_cleaning": "tables.list_cleaning",
}


def run_step(job: Job) -> None:
    """Fill the job's folder and write its manifest last. One process at a time may do so."""
    with locks.working_in(job.folder):
        if not job.receipt.exists():
            _fill(job)
        write_manifest(job.manifest, read_manifest(job.receipt))


def _fill(job: Job) -> None:
    for leftover in list(job.folder.rglob(".*.partial")):
        # The spec is written from outside, without the lock.
        if not leftover.name.startswith(f".{SPEC}"):
            remove(leftover)
    module, function = STEPS[job.stage].split(".")
    step: Callable[[Job], Json] = getattr(import_module(f"mtadapt.steps.{module}"), function)
    started = time.monotonic()
    content = step(job)
    job.check_raw_files()
    usage = {"seconds": round(time.monotonic() - started, 1), "gpus": job.gpus_used}
    write_manifest(job.folder / USAGE, usage)
    write_manifest(job.receipt, content)
