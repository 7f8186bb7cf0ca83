"""Steps that bring text in."""

import html
import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path

from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.formats.source import LeftOut, Source
from mtadapt.corpora.reading.archives import unpacked
from mtadapt.corpora.reading.headings import SectionMarker
from mtadapt.corpora.reading.importing import import_segments
from mtadapt.corpora.text import batched
from mtadapt.errors import UserError
from mtadapt.stages.sources import ImportCorpusSpec, MarkSectionsSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def import_corpus(spec: ImportCorpusSpec, job: Job) -> Json:
    size = len(spec.text) // (spec.parts or 1)
    source = Source(
        paths=[],
        ids=spec.ids.path if spec.ids else None,
        alignment=spec.alignment.path if spec.alignment else None,
        is_one_of_several=bool(spec.parts),
        left_out=LeftOut(),
        **{name: getattr(spec, name) for name in ReadingOptions.model_fields},
    )
    files, names = batched((file.path for file in spec.text), size), spec.file_names or []
    # The runner clears what a killed job leaves under this name.
    with tempfile.TemporaryDirectory(".partial", ".unpacked.", job.folder) as scratch:
        parts = (
            part
            for paths, name in zip(files, chain(names, repeat("")), strict=False)
            for part in unpacked(source.of(paths, file_name=name), spec.member or {}, Path(scratch))
        )
        starts = _Starts(source.left_out)
        segments = import_segments(starts.noting(parts))
        if spec.leave_out:
            segments = _without(segments, spec.leave_out, source.left_out, job.name)
        if spec.tokenised:
            segments = _detokenised(segments, source.langs)
        manifest = write_corpus(job.folder, source.langs, starts.counting(segments))
    log.info(f"{manifest['lines']:,} lines")
    report_left_out(source.left_out, job)
    several = {"parts": starts.parts} if len(starts.parts) > 1 else {}
    return {**manifest, "left_out": source.left_out.counts, **several}


class _Starts:
    """Where the lines of each file start in the corpus."""

    def __init__(self, left_out: LeftOut) -> None:
        self._left_out, self._lines = left_out, 0
        self.parts: list[tuple[int, str]] = []

    def noting(self, parts: Iterable[Source]) -> Iterator[Source]:
        for part in parts:
            self._left_out.file = str(part.paths[0])
            self.parts.append((self._lines, self._left_out.file))
            yield part

    def counting(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        for segment in segments:
            self._lines += 1
            yield segment


def report_left_out(left_out: LeftOut, job: Job) -> None:
    report = job.folder / "left_out.tsv"
    write_tsv(report, ["reason", "line", "text", "file"], left_out.examples)
    if reasons := ", ".join(f"{reason} {n:,}" for reason, n in left_out.counts.items()):
        log.warning(f"left out: {reasons}; {report} has examples")


def _without(
    segments: Iterable[Segment], ranges: Sequence[tuple[int, int]], left_out: LeftOut, name: str
) -> Iterator[Segment]:
    number = 0
    for number, segment in enumerate(segments, 1):
        if any(first <= number <= last for first, last in ranges):
            left_out.add("leave_out", segment.line, segment.texts)
        else:
            yield segment
    if (last := max(last for _, last in ranges)) > number:
        raise UserError(f"corpora.{name}.leave_out: there is no line {last:,}, but {number:,}.")


def _detokenised(segments: Iterable[Segment], langs: Sequence[str]) -> Iterator[Segment]:
    # sacremoses is slow to import.
    from mtadapt.encoding.words.tokens import detokenised  # noqa: PLC0415

    for segment in segments:
        sides = zip(segment.texts, langs, strict=True)
        texts = (detokenised(html.unescape(text), lang) for text, lang in sides)
        yield segment._replace(texts=tuple(texts))


def mark_sections(spec: MarkSectionsSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    marker = SectionMarker(corpus.langs, spec.sections, spec.spellings, spec.default)
    manifest = write_corpus(job.folder, corpus.langs, marker.mark(corpus.segments()))
    report = job.folder / "headings.tsv"
    counts = marker.counts.most_common()
    rows = ([lang, text, section or "unknown", n] for (lang, text, section), n in counts)
    write_tsv(report, ["language", "heading", "section", "count"], rows)
    unknown = sum(count for (_, _, section), count in counts if section is None)
    if unknown:
        log.warning(f"{unknown:,} headings have no known section; {report} lists them")
    return {**manifest, "unknown_headings": unknown, "restored_headings": marker.restored}
