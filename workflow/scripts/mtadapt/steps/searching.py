"""Searching one index shard."""

import logging

from mtadapt.nmt.ctranslate2_engine import visible_gpus
from mtadapt.retrieval.search import runs_on_gpu, search
from mtadapt.retrieval.shards import Shard
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def search_shard(job: Job) -> Json:
    has_gpu = bool(job.gpus and job.usable_gpus(visible_gpus()))
    on_gpu = has_gpu and runs_on_gpu()
    if has_gpu and not on_gpu:
        log.warning("FAISS cannot use this GPU, so the CPU searches. Has `make setup-cuda` run?")
    queries = list(map(Shard, job.inputs("queries")))
    return search(Shard(job.input("shard")), queries, job.settings["k"], on_gpu, job.folder)
