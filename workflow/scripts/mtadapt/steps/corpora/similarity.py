"""How alike in meaning the two sides of each pair are."""

import logging

import numpy as np

from mtadapt.corpora.cleaning.similarities import write_similarities
from mtadapt.corpora.corpus import Batch, Corpus
from mtadapt.errors import UserError
from mtadapt.languages import language_among
from mtadapt.retrieval.sentence_models import LINES_AT_ONCE, SentenceEmbedder
from mtadapt.stages.aligning import ComparingSpec, RateSimilaritySpec
from mtadapt.steps.devices import take_torch_device
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES

log = logging.getLogger(__name__)


def rate_similarity(spec: RateSimilaritySpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    embedder, (start, end) = multilingual_embedder(spec, job), spec.span(corpus.lines)
    cosines = (
        np.einsum("ij,ij->i", *map(embedder.vectors, Batch.of(batch).sides))
        for batch in corpus.shard(corpus.langs, start, end, LINES_AT_ONCE)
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
    from mtadapt.models.torch_device import reduced_precision  # noqa: PLC0415

    device = take_torch_device(job, mixed_precision=spec.mixed_precision)
    in_int8 = spec.int8 and not device.on_gpu
    precision = reduced_precision(device.on_gpu) if device.is_mixed and not in_int8 else "float32"
    named = "int8" if in_int8 else str(precision).removeprefix("torch.")
    log.info(f"embedding with {model['name']}, in {named}")
    embedder = SentenceEmbedder(spec.files.folder / FILES, device, precision)
    if in_int8:
        embedder.use_int8(job.threads)
    return embedder
