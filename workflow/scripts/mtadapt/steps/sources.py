"""Steps that bring text in."""

import html
import logging
from collections.abc import Iterable, Iterator

from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.headings import SectionMarker
from mtadapt.corpora.importing import import_segments
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def import_corpus(job: Job) -> Json:
    options = job.settings
    is_tokenised = options.pop("tokenised", False)
    source = Source(paths=job.inputs("text"), ids=job.optional_input("ids"), **options)
    segments = import_segments(source)
    if is_tokenised:
        segments = _detokenised(segments, source.langs)
    manifest = write_corpus(job.folder, source.langs, segments)
    log.info(f"{manifest['lines']:,} lines")
    return manifest


def _detokenised(segments: Iterable[Segment], langs: list[str]) -> Iterator[Segment]:
    # sacremoses is slow to import.
    from mtadapt.encoding.tokens import tokeniser  # noqa: PLC0415

    for segment in segments:
        sides = zip(segment.texts, langs, strict=True)
        texts = (tokeniser(lang).detokenise(html.unescape(text).split()) for text, lang in sides)
        yield segment._replace(texts=tuple(texts))


def mark_sections(job: Job) -> Json:
    corpus = Corpus(job.input("corpus"))
    marker = SectionMarker(corpus.langs, **job.settings)
    manifest = write_corpus(job.folder, corpus.langs, marker.mark(corpus.segments()))
    report = job.folder / "headings.tsv"
    counts = marker.counts.most_common()
    rows = ([lang, text, section or "unknown", n] for (lang, text, section), n in counts)
    write_tsv(report, ["language", "heading", "section", "count"], rows)
    unknown = sum(count for (_, _, section), count in counts if section is None)
    if unknown:
        log.warning(f"{unknown:,} headings have no known section; {report} lists them")
    return {**manifest, "unknown_headings": unknown, "restored_headings": marker.restored}
