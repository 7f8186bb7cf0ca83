"""Steps that choose lines from other corpora."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from mtadapt.corpora.corpus import UNNAMED, Corpus, Segment, write_corpus
from mtadapt.corpora.selecting import selection
from mtadapt.corpora.selecting.retrieving import best_hits
from mtadapt.errors import UserError
from mtadapt.stages.corpora import GatherSpec, MergeSpec, RetrieveSpec, SelectSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def select(spec: SelectSpec, job: Job) -> Json:
    langs = spec.langs
    corpus = Corpus(spec.corpus.folder)

    def chosen() -> Iterator[Segment]:
        segments = selection.share_of(corpus.segments(langs), *spec.share)
        if spec.first_sentences:
            segments = selection.first_sentences(segments)
        return filter(selection.is_prose, segments) if spec.prose else segments

    segments = chosen()
    if spec.sample:
        segments = selection.sample(segments, spec.sample, sum(1 for _ in chosen()))
    if spec.wrong_targets:
        segments = iter(selection.with_wrong_targets(list(segments), spec.wrong_targets))
    return _not_empty(write_corpus(job.folder, langs, segments), job, "Widen its `share`.")


def retrieve(spec: RetrieveSpec, job: Job) -> Json:
    lang, langs = spec.lang, spec.langs
    pool = list(map(Corpus, folders_of(spec.pool)))
    queries = [
        segment.texts[0]
        for folder in folders_of(spec.queries)
        for segment in Corpus(folder).segments([lang])
        if not segment.heading
    ]
    lines = chain(*(corpus.side(lang) for corpus in pool))
    found = best_hits(lines, sum(corpus.lines for corpus in pool), queries, spec.hits)
    candidates = enumerate(chain(*(corpus.segments(langs) for corpus in pool)))
    hits = (segment for position, segment in candidates if position in found)
    advice = "No query shares a word with the pool: check `retrieve.lang`."
    return _not_empty(write_corpus(job.folder, langs, hits), job, advice)


def gather(spec: GatherSpec, job: Job) -> Json:
    lang = spec.lang
    removed: Counter[str] = Counter()
    corpora = list(map(Corpus, folders_of(spec.corpora)))
    parallel = list(map(Corpus, folders_of(spec.parallel)))
    manifest = write_corpus(job.folder, [lang], selection.gather(corpora, lang, parallel, removed))
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in removed.items())
    log.info(f"{manifest['lines']:,} sentences to translate; left out: {reasons or 'none'}")
    advice = "Its translator was trained on every sentence: give it new monolingual text."
    return _not_empty({**manifest, "removed": removed}, job, advice)


def merge(spec: MergeSpec, job: Job) -> Json:
    shards = list(map(Corpus, folders_of(spec.shards)))
    langs = spec.langs or shards[0].langs
    parts = [shard.segments(langs) for shard in shards]
    # The corpora of a group, unlike shards, each count their unnamed documents from the start.
    numbered = map(_with_numbered_documents, parts, range(len(parts))) if spec.langs else parts
    return write_corpus(job.folder, langs, chain(*numbered))


def _with_numbered_documents(segments: Iterator[Segment], number: int) -> Iterator[Segment]:
    for line in segments:
        is_unnamed = line.document.startswith(UNNAMED)
        yield line._replace(document=f"{line.document}/{number}") if is_unnamed else line


def _not_empty(manifest: Json, job: Job, advice: str) -> Json:
    if not manifest["lines"]:
        raise UserError(f"Corpus '{job.name}' would be empty. {advice}")
    return manifest
