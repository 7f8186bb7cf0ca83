"""Reading a glossary or a translation memory, through the readers of corpora."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from mtadapt.corpora.corpus import LABEL, Segment
from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, OF_ROWS, format_by_name
from mtadapt.corpora.formats.source import LeftOut, Source
from mtadapt.corpora.reading.importing import NothingUsableError, import_segments
from mtadapt.errors import UserError
from mtadapt.languages import among, as_tag, spellings

log = logging.getLogger(__name__)

_ANY_LANGUAGE = "{lang}"
# Headers that name no language. The first is that of the lists that TICO-19 publishes.
_ROLES = (("sourceString", "targetString"), ("source", "target"), ("term", "translation"))
_LANGUAGE_COLUMNS = ("sourceLang", "targetLang")


class Entry(NamedTuple):
    source: str
    target: str
    line: int


def paths_of(path: Path, langs: Sequence[str]) -> list[Path]:
    """The one file of a glossary or a memory, or its file for each language."""
    if _ANY_LANGUAGE not in str(path):
        return [path]
    paths = []
    for lang in langs:
        candidates = [Path(str(path).replace(_ANY_LANGUAGE, code)) for code in spellings(lang)]
        paths.append(next(filter(Path.is_file, candidates), candidates[0]))
    return paths


def write_tmx(path: Path, langs: Sequence[str], pairs: Iterable[tuple[str, str]]) -> None:
    root = ElementTree.Element("tmx", version="1.4")
    ElementTree.SubElement(root, "header", creationtool="mtadapt", srclang=as_tag(langs[0]))
    body = ElementTree.SubElement(root, "body")
    for pair in pairs:
        unit = ElementTree.SubElement(body, "tu")
        for lang, text in zip(langs, pair, strict=True):
            variant = ElementTree.SubElement(unit, "tuv", {"xml:lang": as_tag(lang)})
            ElementTree.SubElement(variant, "seg").text = text
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def read_entries(path: Path, langs: Sequence[str], what: str) -> list[Entry]:
    """Read the pairs that have both sides. `what` is the file's job, for messages."""
    segments: list[Segment] = []
    with opened(path, langs, what) as source:
        is_table = source.format in OF_ROWS
        segments = _of_a_table(source) if is_table else list(import_segments([source]))
    return [Entry(row.texts[0], row.texts[1], row.line) for row in segments if all(row.texts)]


@contextmanager
def opened(path: Path, langs: Sequence[str], what: str) -> Iterator[Source]:
    """Give the file to a reader, reword its refusal, and warn of what it left out."""
    paths, format_ = paths_of(path, langs), format_by_name(path.name)
    is_pair = len(paths) > 1
    if is_pair and format_ != "po":
        format_ = "plain"
    for file in paths:
        if not file.is_file():
            raise UserError(f"There is no {what} {file}.")
    if not format_ or (format_ in A_FILE_PER_LANGUAGE and not is_pair):
        raise UserError(
            f"{path}: a {what} is a .csv, .tsv, .xlsx, .tbx, .tmx, .xliff or .po file, or a pair "
            f"of text files named as in {what}.{_ANY_LANGUAGE}."
        )
    source = Source(
        format=format_,
        langs=list(langs),
        section="US",
        quoted=True,
        paths=paths,
        ids=None,
        alignment=None,
        left_out=LeftOut(),
    )
    try:
        yield source
    except NothingUsableError:
        pass
    except UserError as error:
        wanted = f"The {what} must hold {'-'.join(langs)} text"
        if format_ in OF_ROWS:
            wanted += f", in two columns or under the titles {langs[0]} and {langs[1]}"
        raise UserError(f"{error.problem} {wanted}.") from error
    counts = source.left_out.counts
    # Any catalogue in use has such messages.
    del counts["untranslated"]
    if counts:
        reasons = ", ".join(f"{reason.replace('_', ' ')} {n:,}" for reason, n in counts.items())
        log.warning(f"warning: parts of the {what} {path} are left out: {reasons}.")


def _of_a_table(source: Source) -> list[Segment]:
    for _, line, first, second, _ in _under(source, _ROLES[0], _LANGUAGE_COLUMNS):
        codes = [first, second.removeprefix(LABEL)]
        if [among(code, source.langs) for code in codes] != source.langs:
            raise UserError(f"{source.paths[0]}, line {line}: this row is {'-'.join(codes)}.")
    titled = (list(_under(source, titles)) for titles in _ROLES)
    return next(filter(None, titled), None) or list(_attempt(source))


def _attempt(source: Source) -> Iterator[Segment]:
    """A table is read under one header after another, and only the last reading counts."""
    source.left_out.counts.clear()
    return import_segments([source])


def _under(source: Source, titles: Sequence[str], further: Sequence[str] = ()) -> Iterator[Segment]:
    """Nothing, if the table has no such header. A row has room for two `further` cells."""
    columns = dict(zip([*source.langs, "document", "section"], [*titles, *further], strict=False))
    segments, top = _attempt(source.of(source.paths, columns=columns)), []
    with suppress(UserError):
        top = [next(segments)]
    yield from top
    yield from segments
