"""Reading text that is still to be aligned: a passage in one language, then in the other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.passages import one_after_the_other
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.headings import looks_like_heading
from mtadapt.corpora.reading.running_text import sentences_of, unwrapped

Read = Callable[[Source], Iterator[Segment]]


def of_files(source: Source, read: Read) -> Iterator[Segment]:
    """Each language has a file, which is one document unless its format parts them."""

    def documents(side: int) -> Iterator[list[Segment]]:
        alone = source.of([source.paths[side]], langs=[source.langs[side]])
        return (list(lines) for _, lines in groupby(read(alone), lambda line: line.document))

    for number, sides in enumerate(zip_longest(documents(0), documents(1)), 1):
        if None in sides and source.format == "blocks":
            counts = [sum(1 for _ in documents(side)) for side in (0, 1)]
            raise source.unequal_sides(counts, "documents")
        name = f"{UNNAMED}{source.file_name}{f':{number}' if source.format == 'blocks' else ''}"
        sentences = [
            _sentences(source, lines or [], lang, name)
            for lines, lang in zip(sides, source.langs, strict=True)
        ]
        yield from one_after_the_other(source, sentences)


def of_rows(source: Source, rows: Iterable[Segment]) -> Iterator[Segment]:
    """Each row holds a document in both languages."""
    for row in rows:
        name, sides = row.document or f"{UNNAMED}{row.line}", []
        for text, lang in zip(row.texts, source.langs, strict=True):
            lines = [row._replace(texts=(line,)) for line in text.splitlines()]
            sides.append(_sentences(source, lines, lang, name))
        yield from one_after_the_other(source, sides)


def _sentences(source: Source, lines: Sequence[Segment], lang: str, name: str) -> list[Segment]:
    found = []
    for line in unwrapped(lines) if source.split else lines:
        (text,) = line.texts
        is_heading = line.heading and looks_like_heading(text)
        for sentence in sentences_of(text, lang) if source.split else filter(None, [text.strip()]):
            found.append(line._replace(texts=(sentence,), document=name, heading=is_heading))
    return found
