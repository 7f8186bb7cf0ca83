"""From a user's files to segments, before any filter."""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.names import OF_ABSTRACTS, OF_DOCUMENTS, OF_RECORDS
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading import unaligned
from mtadapt.corpora.reading.running_text import label_inline_headings, split_documents
from mtadapt.corpora.text import one_line
from mtadapt.errors import UserError
from mtadapt.formats import limits

# Any other format has a module of its name.
_MODULES = {
    "moses": "plain",
    **dict.fromkeys(OF_RECORDS, "records"),
    **dict.fromkeys(("srt", "vtt"), "subtitles"),
}


class NothingUsableError(UserError):
    """A file was read, but all that it holds was left out."""


def import_segments(parts: Iterable[Source]) -> Iterator[Segment]:
    """Stream the segments of a corpus, each part of which is one file, or one for each language."""
    filled: set[int] = set()
    for number, source in enumerate(parts):
        for segment in _read(source):
            if len(filled) < len(segment.texts):
                filled.update(side for side, text in enumerate(segment.texts) if text)
            # Each part counts its unnamed documents from the start.
            if number and segment.document.startswith(UNNAMED) and not _has_name(segment, source):
                yield segment._replace(document=f"{segment.document}.{number}")
            else:
                yield segment
    _require_text(source, filled)


def _require_text(source: Source, filled_sides: set[int]) -> None:
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in source.left_out.counts.items())
    error = NothingUsableError if reasons else UserError
    but = reasons and f" but what was left out ({reasons})"
    if not filled_sides:
        raise error(
            f"{source.paths[0]} holds no text{but}.",
            f"Check the corpus's {'`where`, ' if source.where else ''}path and format.",
        )
    if empty := [lang for side, lang in enumerate(source.langs) if side not in filled_sides]:
        raise error(
            f"{' and '.join(map(str, source.paths))}: the '{empty[0]}' side has no text at "
            f"all{but}.",
            "Check the corpus's `langs`, and any `columns`.",
        )


def _has_name(segment: Segment, source: Source) -> bool:
    return source.align and segment.document == UNNAMED + source.file_name


def _read(source: Source) -> Iterator[Segment]:
    module = import_module(f"mtadapt.corpora.formats.{_MODULES.get(source.format, source.format)}")
    read: Callable[[Source], Iterator[Segment]] = module.read
    if source.align and source.format in OF_DOCUMENTS:
        segments = unaligned.of_files(source, read)
    elif source.align and source.format not in OF_ABSTRACTS:
        segments = unaligned.of_rows(source, read(source))
    else:
        segments = read(source)
    if source.ids and not source.alignment:
        segments = _with_ids(segments, source)
    segments = _tidy(segments, source)
    if source.split and not source.align:
        return split_documents(segments, source.langs[0])
    return map(label_inline_headings, segments) if source.inline_headings else segments


def _with_ids(segments: Iterable[Segment], source: Source) -> Iterator[Segment]:
    assert source.ids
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
        # OPUS follows the document with its translation and the sentence numbers.
        name = document.partition("\t")[0] if source.format == "moses" else document
        yield segment._replace(document=name)


def _tidy(segments: Iterable[Segment], source: Source) -> Iterator[Segment]:
    for texts, line, name, section, heading in segments:
        if max(map(len, texts)) > limits.MOST_CHARACTERS:
            raise limits.too_long(source.paths[0], line)
        stripped = (re.sub(source.strip, "", text) for text in texts) if source.strip else texts
        document = name
        if source.id_pattern:
            is_unnamed = source.file_name and (not name or name.startswith(UNNAMED))
            found = re.search(source.id_pattern, source.file_name if is_unnamed else name)
            document = found[0] if found else ""
        yield Segment(
            tuple(map(_without_zeros if source.keeps_lines else one_line, stripped)),
            line,
            document and one_line(document),
            source.section if section == "US" else one_line(section),
            heading,
        )


def _without_zeros(text: str) -> str:
    return text.replace("\0", " ")
