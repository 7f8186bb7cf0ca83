"""Making one index shard."""

from itertools import islice
from math import ceil

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.nmt.device import take_device, visible_gpus
from mtadapt.nmt.sentence_keys import KeyEncoder
from mtadapt.progress import Progress
from mtadapt.retrieval.shards import write_shard
from mtadapt.store.files import Json, read_manifest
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
    device = take_device(job.usable_gpus(visible_gpus()), job.threads)
    encoder = KeyEncoder(
        bundle / CHECKPOINT,
        Vocabulary(bundle, job.threads),
        read_manifest(bundle / "bundle.json")["langs"],
        job.settings["tags"],
        device,
    )
    segments = Progress("lines", end - start).track(islice(corpus.segments(langs), start, end))
    return write_shard(job.folder, segments, (end - start, encoder.width), encoder.embed)
