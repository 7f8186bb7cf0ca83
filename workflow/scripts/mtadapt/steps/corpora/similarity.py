"""How alike in meaning the two sides of each pair are."""

import logging
from itertools import islice

import numpy as np

from mtadapt.corpora.cleaning.similarities import write_similarities
from mtadapt.corpora.corpus import Batch, Corpus
from mtadapt.corpora.text import batched
from mtadapt.errors import UserError
from mtadapt.languages import language_among
from mtadapt.progress import Progress
from mtadapt.retrieval.sentence_models import LINES_AT_ONCE, SentenceEmbedder
from mtadapt.stages.aligning import ComparingSpec, RateSimilaritySpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES

log = logging.getLogger(__name__)


def rate_similarity(spec: RateSimilaritySpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    embedder, (start, end) = multilingual_embedder(spec, job), spec.span(corpus.lines)
    segments = Progress("pairs", end - start).track(islice(corpus.segments(), start, end))
    cosines = (
        np.einsum("ij,ij->i", *map(embedder.vectors, Batch.of(batch).sides))
        for batch in batched(segments, LINES_AT_ONCE)
    )
    write_similarities(job.folder, cosines)
    return {"lines": end - start}


def multilingual_embedder(spec: ComparingSpec, job: Job) -> SentenceEmbedder:
    """A model whose card lists no languages is trusted."""
    model = spec.files.result()
    for lang in Corpus(spec.corpus.folder).langs:
        if model["languages"] and not language_among(lang, model["languages"]):
            raise UserError(
                f"{model['name']} does not know '{lang}', a language of corpus "
                f"'{spec.corpus.name}'. Its card lists: {', '.join(model['languages'])}. "
                "Name another model with `sentence_model:`."
            )
    from mtadapt.models import device  # noqa: PLC0415

    device.tune_cpu(job.threads)
    on_gpu = job.usable_gpus(device.visible_gpus()) > 0
    in_int8 = spec.int8 and not on_gpu
    is_mixed = device.uses_mixed_precision(spec.mixed_precision, on_gpu) and not in_int8
    precision = device.reduced_precision(on_gpu) if is_mixed else "float32"
    named = "int8" if in_int8 else str(precision).removeprefix("torch.")
    log.info(f"embedding with {model['name']}, in {named}")
    embedder = SentenceEmbedder(spec.files.folder / FILES, on_gpu, precision)
    if in_int8:
        embedder.use_int8(job.threads)
    return embedder
