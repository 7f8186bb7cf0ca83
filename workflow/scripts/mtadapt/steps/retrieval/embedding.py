"""Making one index shard, of embeddings or of words."""

from collections.abc import Iterator
from math import ceil

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.retrieval.index_shards import LINES_AT_ONCE, Embedder, write_index_shard
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.retrieval.word_index import WordIndex
from mtadapt.stages.retrieval import EmbedSentencesSpec, EmbedSpec, IndexShardSpec, IndexWordsSpec
from mtadapt.steps.devices import take_torch_device
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES


def embed(spec: EmbedSpec, job: Job) -> Json:
    lines, batches = _lines_of(spec)
    bundle = Bundle.open(spec.model.folder, job.threads)
    model = bundle.load_encoder(take_torch_device(job))
    embedder = Embedder(model, bundle.framing(), spec.tags)
    return write_index_shard(job.folder, map(embedder.embed, batches), lines, model.width)


def embed_sentences(spec: EmbedSentencesSpec, job: Job) -> Json:
    lines, batches = _lines_of(spec)
    embedder = SentenceEmbedder(spec.files.folder / FILES, take_torch_device(job))
    return write_index_shard(job.folder, map(embedder.embed, batches), lines, embedder.width)


def index_words(spec: IndexWordsSpec, job: Job) -> Json:
    _, batches = _lines_of(spec)
    return WordIndex.of(batches).write(job.folder)


def _lines_of(spec: IndexShardSpec) -> tuple[int, Iterator[list[Segment]]]:
    corpus = Corpus(spec.corpus.folder)
    if ceil(corpus.lines / spec.shards) > spec.most_lines:
        raise UserError(
            f"Corpus '{spec.corpus_name}' has {corpus.lines:,} lines, too many for {spec.shards} "
            f"index shard(s) of {spec.most_lines:,} lines. Give it `size: {corpus.lines}`."
        )
    start, end = spec.span(corpus.lines)
    return end - start, corpus.shard(spec.langs, start, end, LINES_AT_ONCE)
