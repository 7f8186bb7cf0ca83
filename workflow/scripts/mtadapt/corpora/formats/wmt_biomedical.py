"""The raw test files of WMT's biomedical task: numbered sentences, and a file that aligns them."""

import re
from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Readable
from mtadapt.corpora.reading.headings import looks_like_heading
from mtadapt.errors import UserError

_SIDE = r"omitted|\d+(?:, ?\d+)*"
_LAYOUTS = [
    re.compile(rf"(?P<id>\S+)\s+(?P<first>{_SIDE}) <=> (?P<second>{_SIDE})\s+(?P<status>\w+)"),
    re.compile(rf"(?P<status>[A-Z_]+)\t(?P<id>\S+)\t(?P<first>{_SIDE})\t(?P<second>{_SIDE})"),
]


def read(source: Source) -> Iterator[Segment]:
    assert source.alignment
    sentences = [_sentences(source, path) for path in source.paths]
    in_files = {document for side in sentences for document, _ in side}
    names = _document_names(source)
    # Whatever the direction, the alignment file has English second.
    columns = ["second", "first"] if source.langs[0] == "en" else ["first", "second"]
    is_used = False
    for number, row in _alignments(source, source.alignment):
        document = names.get(row["id"], row["id"])
        # The rest belong to the other direction.
        if document not in in_files:
            continue
        is_used = True
        if row["status"] != "OK" or "omitted" in row.groups():
            source.left_out.add(row["status"].lower(), number, [row[0]])
            continue
        texts = []
        for path, side, column in zip(source.paths, sentences, columns, strict=True):
            wanted = [(document, int(n)) for n in row[column].split(",")]
            if missing := [key for key in wanted if key not in side]:
                raise UserError(
                    f"{source.alignment}, line {number}: {path} has no sentence {missing[0][1]} of "
                    f"{document}. Check that the files are of one year and direction."
                )
            texts.append(" ".join(side[key] for key in wanted))
        yield Segment(tuple(texts), number, row["id"], heading=all(map(looks_like_heading, texts)))
    if not is_used:
        raise UserError(
            f"{source.alignment} names no document of {source.paths[0]}. "
            "Check that the files belong together, and that `ids:` maps PMIDs to documents."
        )


def _alignments(source: Source, path: Readable) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in enumerate(map(str.strip, source.lines(path)), 1):
        if row := next(filter(None, (layout.fullmatch(line) for layout in _LAYOUTS)), None):
            yield number, row
        elif line:
            raise _expected(path, number, "`PMID, 1 <=> 2, OK` or `OK, PMID, 1, 2`")


def _sentences(source: Source, path: Readable) -> dict[tuple[str, int], str]:
    sentences = {}
    for number, line in enumerate(source.lines(path), 1):
        if row := re.fullmatch(r"(\S+)\t(\d{1,9})\t(.*)", line, re.DOTALL):
            sentences[row[1], int(row[2])] = row[3].strip()
        elif line.strip():
            raise _expected(path, number, "a document, a sentence number and the text")
    return sentences


def _document_names(source: Source) -> dict[str, str]:
    names = {}
    for number, line in enumerate(source.lines(source.ids) if source.ids else [], 1):
        match line.split():
            case [pmid, document]:
                names[pmid] = document
            case [_, *_]:
                raise _expected(source.ids, number, "a PMID and a document")
    return names


def _expected(path: object, line: int, what: str) -> UserError:
    return UserError(f"{path}, line {line}: expected {what}, separated by tabs.")
