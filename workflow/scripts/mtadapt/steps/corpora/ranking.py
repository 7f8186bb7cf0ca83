"""Steps that score a pool of lines, and keep a range of them."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.arrays import save_array
from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.selecting import domain
from mtadapt.corpora.selecting.selection import distinct
from mtadapt.encoding.framing import Framing
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.stages.ranking import (
    LearnLanguageModelsSpec,
    PoolSpec,
    RankSpec,
    RateDomainSpec,
    RatePairsSpec,
)
from mtadapt.steps.devices import take_torch_device
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)

LINES_AT_ONCE = 20_000
RATINGS = "ratings.npy"


def pool(spec: PoolSpec, job: Job) -> Json:
    langs, starts = spec.langs, [0]
    seen = Seen()

    def segments() -> Iterator[Segment]:
        for corpus in map(Corpus, folders_of(spec.corpora)):
            starts.append(starts[-1])
            for segment in distinct(corpus.segments(langs), seen):
                starts[-1] += 1
                yield segment

    manifest = write_corpus(job.folder, langs, segments())
    if manifest["lines"] == 1:
        raise UserError(f"Corpus '{job.name}' has one line to rank. Add to its `rank.from`.")
    return {**manifest, "starts": starts}


def learn_language_models(spec: LearnLanguageModelsSpec, job: Job) -> Json:
    corpus, seeds = Corpus(spec.corpus.folder), list(map(Corpus, folders_of(spec.seeds)))
    langs = [lang for lang in corpus.langs if any(lang in seed.langs for seed in seeds)]
    for lang in langs:
        lines = chain(*(seed.side(lang) for seed in seeds if lang in seed.langs))
        domain.learn(lines, corpus, lang, spec.order, job.folder)
    return {"langs": langs, "order": spec.order}


def rate_domain(spec: RateDomainSpec, job: Job) -> Json:
    corpus, folder = Corpus(spec.corpus.folder), spec.models.folder
    models = spec.models.result()
    scorers = [domain.DomainScorer(folder, lang, models["order"]) for lang in models["langs"]]
    start, end = spec.span(corpus.lines)
    ratings = []
    for number, batch in enumerate(corpus.shard(models["langs"], start, end, LINES_AT_ONCE)):
        sides = zip(scorers, zip(*(segment.texts for segment in batch), strict=True), strict=True)
        first_row = start + number * LINES_AT_ONCE
        ratings.append(np.sum([scorer.score(lines, first_row) for scorer, lines in sides], axis=0))
    return _write_ratings(job, ratings)


def rate_pairs(spec: RatePairsSpec, job: Job) -> Json:
    corpus, bundle = Corpus(spec.corpus.folder), Bundle.open(spec.model.folder, job.threads)
    model = bundle.load(take_torch_device(job))
    framing = Framing(bundle.vocabulary, corpus.langs, bundle.slots)
    start, end = spec.span(corpus.lines)
    parts = zip(pairwise(corpus.manifest["starts"]), spec.taggings, strict=True)
    ratings = (
        # A heading counts as certain: it is never translated anew, so it would be lost.
        np.where(
            [s.heading for s in batch], 0, model.log_probabilities(framing.pairs(batch, tagging))
        )
        for (first, last), tagging in parts
        if first < end and start < last
        for batch in corpus.shard(corpus.langs, max(first, start), min(last, end), LINES_AT_ONCE)
    )
    return _write_ratings(job, ratings)


def rank(spec: RankSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    scores = np.concatenate([np.load(shard / RATINGS) for shard in folders_of(spec.shards)])
    start, end = (round(share * corpus.lines) for share in spec.share)
    order = scores.argsort(kind="stable")
    kept = np.zeros(corpus.lines, bool)
    kept[order[start:end][: spec.limit]] = True
    if not kept.any():
        raise UserError(f"Corpus '{job.name}' would be empty. Widen its `rank.share`.")
    shares = np.empty(corpus.lines, np.float32)
    shares[order] = np.arange(1, corpus.lines + 1) / corpus.lines
    rows = (
        [round(float(score), 4), round(float(share), 4), int(keep), *segment.texts]
        for score, share, keep, segment in zip(scores, shares, kept, corpus.segments(), strict=True)
    )
    write_tsv(job.folder / "scores.tsv", ["score", "share", "kept", *corpus.langs], rows)
    lowest, highest = scores[kept].min(), scores[kept].max()
    log.info(f"kept {kept.sum():,} of {corpus.lines:,} lines, from {lowest:.2f} to {highest:.2f}")
    return write_corpus(job.folder, corpus.langs, compress(corpus.segments(), kept))


def _write_ratings(job: Job, batches: Iterable[NDArray[Any]]) -> Json:
    ratings = np.concatenate([[], *batches], dtype=np.float32)
    save_array(job.folder / RATINGS, ratings)
    return {"lines": len(ratings)}
