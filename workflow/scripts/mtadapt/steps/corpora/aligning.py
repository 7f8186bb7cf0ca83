"""Steps that turn documents into sentence pairs."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, takewhile

from mtadapt.corpora.aligning.documents import aligned, pairs, passages
from mtadapt.corpora.aligning.record import COLUMNS, LINKS, UNRELATED, LinkRow, rows_of
from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.formats.source import LeftOut
from mtadapt.progress import Progress
from mtadapt.stages.aligning import AlignSpec, JoinAlignedSpec
from mtadapt.steps.corpora.importing import report_left_out
from mtadapt.steps.corpora.similarity import multilingual_embedder
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import read_tsv, write_tsv

log = logging.getLogger(__name__)

EXAMPLES_PER_KIND = 3


def align(spec: AlignSpec, job: Job) -> Json:
    """A shard takes the passages that start among its lines."""
    corpus, rows = Corpus(spec.corpus.folder), list[LinkRow]()
    embedder, (start, end) = multilingual_embedder(spec, job), spec.span(corpus.lines)
    later = dropwhile(lambda passage: passage.start < start, passages(corpus.segments()))
    taken, progress = takewhile(lambda passage: passage.start < end, later), Progress("passages")

    def segments() -> Iterator[Segment]:
        for links in progress.track(aligned(taken, embedder.with_tokens, job.folder)):
            rows.extend(rows_of(links, corpus.langs))
            yield from pairs(links, corpus.langs)

    manifest = write_corpus(job.folder, corpus.langs, segments())
    write_tsv(job.folder / LINKS, COLUMNS, rows)
    return {**manifest, "passages": progress.done}


def join_aligned(spec: JoinAlignedSpec, job: Job) -> Json:
    shards = [Corpus(shard.folder) for shard in spec.shards]
    manifest = write_corpus(job.folder, shards[0].langs, chain(*(s.segments() for s in shards)))
    examples = read_tsv(spec.corpus.folder / "left_out.tsv")
    left_out = LeftOut(Counter(spec.corpus.result()["left_out"]), list(map(list, examples)))
    kinds: dict[str, Json] = {}

    def counted() -> Iterator[LinkRow]:
        for row in (LinkRow(*row) for shard in shards for row in read_tsv(shard.folder / LINKS)):
            kind = kinds.setdefault(row.link, {"count": 0, "examples": []})
            kind["count"] += 1
            if kind["count"] <= EXAMPLES_PER_KIND:
                kind["examples"].append(row.example())
            if not row.similarity:
                reason = "not_a_translation" if row.link == UNRELATED else "unmatched_sentence"
                left_out.add(reason, int(row.first_line or row.second_line), [row.example()])
            yield row

    write_tsv(job.folder / LINKS, COLUMNS, counted())
    report_left_out(left_out, job)
    if not manifest["lines"]:
        log.warning(
            f"no document of '{job.name}' translates its partner. Check how they are paired"
        )
    total = sum(shard.manifest["passages"] for shard in shards)
    log.info(f"{manifest['lines']:,} pairs from {total:,} passages")
    return {**manifest, "left_out": left_out.counts, "passages": total, "links": kinds}
