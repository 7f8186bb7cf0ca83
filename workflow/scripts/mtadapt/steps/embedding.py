"""Making one index shard."""

from itertools import islice
from math import ceil

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.subwords import Subwords
from mtadapt.errors import UserError
from mtadapt.nmt.device import tune_cpu, visible_gpus
from mtadapt.nmt.sentence_keys import KeyEncoder
from mtadapt.progress import Progress
from mtadapt.retrieval.shards import write_shard
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.translator.bundle import CHECKPOINT


def embed(job: Job) -> Json:
    corpus, bundle, langs = Corpus(job.input("corpus")), job.input("model"), job.settings["langs"]
    name, limit = job.context["corpus"], job.context["shard_keys"]
    if ceil(corpus.lines / job.settings["shards"]) > limit:
        raise UserError(
            f"Corpus '{name}' has {corpus.lines:,} lines, too many for {job.settings['shards']} "
            f"index shard(s) of {limit:,} keys. Give it `size: {corpus.lines}`."
        )
    start, end = job.shard_of(corpus.lines)
    device = "cuda" if job.usable_gpus(visible_gpus()) else "cpu"
    tune_cpu(job.threads)
    subwords = Subwords(bundle, job.threads)
    encoder = KeyEncoder(bundle / CHECKPOINT, subwords, langs[0], job.settings["tags"], device)
    segments = Progress("lines", end - start).track(islice(corpus.segments(langs), start, end))
    return write_shard(job.folder, segments, (end - start, encoder.width), encoder.embed)
