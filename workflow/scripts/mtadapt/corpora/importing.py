"""From a user's files to segments, before any filter."""

import re
from collections.abc import Iterable, Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import blocks, plain, tmx, tsv
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.running_text import split_documents
from mtadapt.corpora.text import one_line
from mtadapt.errors import UserError

READERS = {"plain": plain.read, "blocks": blocks.read, "tmx": tmx.read, "tsv": tsv.read}


def import_segments(source: Source) -> Iterator[Segment]:
    segments = _tidy(_with_ids(READERS[source.format](source), source), source)
    if source.split:
        segments = split_documents(segments, source.langs[0])
    has_text = False
    for segment in segments:
        has_text = has_text or any(segment.texts)
        yield segment
    if not has_text:
        raise UserError(f"{source.paths[0]} holds no text. Check the corpus's path and format.")


def _with_ids(segments: Iterable[Segment], source: Source) -> Iterator[Segment]:
    if source.ids is None:
        yield from segments
        return
    ids = enumerate(source.lines(source.ids), 1)
    number, document = 0, ""
    for segment in segments:
        while number < segment.line:
            number, document = next(ids, (0, ""))
            if not number:
                raise UserError(
                    f"{source.ids} ends before line {segment.line} of {source.paths[0]}. "
                    "`ids:` must give a document id line for line."
                )
        yield segment._replace(document=document)


def _tidy(segments: Iterable[Segment], source: Source) -> Iterator[Segment]:
    for segment in segments:
        texts, document = segment.texts, segment.document
        if source.strip:
            texts = tuple(re.sub(source.strip, "", text) for text in texts)
        if source.id_pattern:
            found = re.search(source.id_pattern, document)
            document = found[0] if found else ""
        tidied = tuple(map(one_line, texts))
        yield Segment(tidied, segment.line, one_line(document), source.section, segment.heading)
