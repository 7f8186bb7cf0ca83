"""Reading a glossary or a translation memory, through the readers of corpora."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from mtadapt.config.locations import files_at
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats import tbx
from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, OF_ROWS, format_by_name
from mtadapt.corpora.formats.source import LeftOut, Source
from mtadapt.corpora.reading.importing import NothingUsableError, import_segments
from mtadapt.corpora.reading.patterns import has_wildcard
from mtadapt.errors import UserError
from mtadapt.languages import as_tag, spellings
from mtadapt.translator.bilingual_tables import Entry as Entry  # noqa: PLC0414
from mtadapt.translator.bilingual_tables import read_table

log = logging.getLogger(__name__)

Name = str | PathLike[str]

_ANY_LANGUAGE = "{lang}"
_WITH_A_SHEET = re.compile(r"(.*\.xls[xm])#(.+)", re.IGNORECASE)
# OmegaT's and Wordfast's tab-separated lists
_OF_LISTS = (".txt", ".tab", ".utf8")


class Terms(NamedTuple):
    entries: list[Entry]
    lists_alternatives: bool
    """Whether the tool that wrote them gives a term an entry for each of its translations."""


def expanded(names: Name | Iterable[Name] | None, langs: Sequence[str], what: str) -> list[Path]:
    """Replace each pattern by the files that fit it, in the order of their names."""
    if not names:
        return []
    paths = []
    for path in map(Path, [names] if isinstance(names, str | PathLike) else names):
        if path.exists() or not has_wildcard(str(path)):
            paths.append(path)
            continue
        spelt = (str(path).replace(_ANY_LANGUAGE, code) for code in spellings(langs[1]))
        found = next(filter(None, map(files_at, spelt)), None)
        if not found:
            raise UserError(f"There is no {what} that fits {path}.")
        parts = re.split(r"\*\*/|\*|\?", str(path.expanduser()))
        for fillings in found:
            paths.append(Path("".join(map(str.__add__, parts, (*fillings, "")))))
    # A file that is named twice takes its later place.
    return list(dict.fromkeys(reversed(paths)))[::-1]


def paths_of(path: Path, langs: Sequence[str]) -> list[Path]:
    """The one file of a glossary or a memory, or its file for each language."""
    if _ANY_LANGUAGE not in str(path):
        return [_file_and_sheet(path)[0]]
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
    entries: list[Entry] = []
    with opened(path, langs, what) as source:
        if source.format in OF_ROWS:
            entries = read_table(source, may_have_comments=False).entries
        else:
            entries = _entries(import_segments([source]))
    return entries


def read_terms(path: Path, langs: Sequence[str]) -> Terms:
    """Read a glossary, which unlike a memory may have comments and synonyms."""
    terms = Terms([], False)
    with opened(path, langs, "glossary") as source:
        if source.format in OF_ROWS:
            entries, has_comments, _ = read_table(source, may_have_comments=True)
            terms = Terms(entries, has_comments or path.suffix.lower() in _OF_LISTS)
        elif source.format == "tbx":
            terms = Terms(_entries(tbx.read_with_synonyms(source)), True)
        else:
            terms = Terms(_entries(import_segments([source])), False)
    return terms


@contextmanager
def opened(path: Path, langs: Sequence[str], what: str) -> Iterator[Source]:
    """Give the file to a reader, reword its refusal, and warn of what it left out."""
    paths, sheet = paths_of(path, langs), _file_and_sheet(path)[1]
    format_, is_pair = format_by_name(paths[0].name), len(paths) > 1
    if is_pair and format_ != "po":
        format_ = "plain"
    elif path.suffix.lower() in _OF_LISTS:
        format_ = "tsv"
    for file in paths:
        if file.is_dir():
            raise UserError(f'The {what} {file} is a folder. Give a pattern, as in "{file}/*.po".')
        if not file.is_file():
            raise UserError(f"There is no {what} {file}.")
    if not format_ or (format_ in A_FILE_PER_LANGUAGE and not is_pair):
        raise UserError(
            f"{path}: a {what} is a .csv, .tsv, .txt, .xlsx, .tbx, .tmx, .xliff or .po file, or a "
            f"pair of text files named as in NAME.{_ANY_LANGUAGE}."
        )
    source = Source(
        format=format_,
        langs=list(langs),
        section="US",
        quoted=True,
        sheet=sheet,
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
        if format_ == "xlsx" and not sheet:
            wanted += f'. To choose a sheet, write "{path.name}#SHEET"'
        raise UserError(f"{error.problem} {wanted}.") from error
    counts = source.left_out.counts
    # Any catalogue in use has such messages.
    del counts["untranslated"]
    if counts:
        reasons = ", ".join(f"{reason.replace('_', ' ')} {n:,}" for reason, n in counts.items())
        log.warning(f"warning: parts of the {what} {path} are left out: {reasons}.")


def _file_and_sheet(path: Path) -> tuple[Path, str | None]:
    """A workbook's sheet is named as in `terms.xlsx#Medical`."""
    found = _WITH_A_SHEET.fullmatch(path.name)
    return (path.with_name(found[1]), found[2]) if found else (path, None)


def _entries(segments: Iterable[Segment]) -> list[Entry]:
    return [Entry(row.texts[0], row.texts[1], row.line) for row in segments if all(row.texts)]
