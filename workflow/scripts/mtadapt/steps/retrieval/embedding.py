"""Making one index shard."""

from itertools import islice
from math import ceil

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.text import batched
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.models.device import visible_gpus
from mtadapt.progress import Progress
from mtadapt.retrieval.index_shards import LINES_AT_ONCE, Embedder, write_index_shard
from mtadapt.stages.retrieval import EmbedSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def embed(spec: EmbedSpec, job: Job) -> Json:
    corpus, bundle = Corpus(spec.corpus.folder), Bundle.open(spec.model.folder, job.threads)
    if ceil(corpus.lines / spec.shards) > spec.most_lines:
        raise UserError(
            f"Corpus '{spec.corpus_name}' has {corpus.lines:,} lines, too many for {spec.shards} "
            f"index shard(s) of {spec.most_lines:,} lines. Give it `size: {corpus.lines}`."
        )
    start, end = spec.span(corpus.lines)
    model = bundle.load(job.usable_gpus(visible_gpus()) > 0)
    embedder = Embedder(model, bundle.framing(), spec.tags)
    segments = Progress("lines", end - start).track(islice(corpus.segments(spec.langs), start, end))
    batches = map(embedder.embed, batched(segments, LINES_AT_ONCE))
    return write_index_shard(job.folder, batches, end - start, model.width)
