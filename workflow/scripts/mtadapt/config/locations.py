"""Where a corpus's files are, and in which format."""

import glob
from pathlib import Path
from urllib.parse import urlsplit

from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.corpora.formats import names
from mtadapt.corpora.reading.patterns import has_wildcard, is_archive, matching, paired
from mtadapt.errors import UserError
from mtadapt.languages import spellings

_TABULAR = (*names.OF_ROWS, *names.OF_RECORDS)
_FORMATS_OF_KEYS = {
    "columns": _TABULAR,
    "where": _TABULAR,
    "header": names.OF_ROWS,
    "skip_bad_rows": names.OF_ROWS,
    "quoted": ("tsv",),
    "delimiter": ("csv",),
    "quote": ("csv",),
    "sheet": ("xlsx",),
    "passages": names.OF_RECORDS,
    "translator": ("wmt_xml",),
    "alignment": ("wmt_biomedical",),
}


def locations(corpus: CorpusRecipe, where: str) -> list[str]:
    """One path, pattern or address, or one for each language."""
    stated = corpus.path or corpus.url or ""
    if isinstance(stated, dict):
        sides = [stated[lang] for lang in corpus.langs]
        if len(set(sides)) < len(sides):
            raise UserError(f"{where}: both languages name the same file. Give each its own.")
        return sides
    if "{lang}" in stated:
        return [_for_language(stated, lang) for lang in corpus.langs]
    return [stated]


def _for_language(location: str, lang: str) -> str:
    """In a file's name, `zh_TW` may also be spelt `zh-TW`."""
    candidates = [location.replace("{lang}", spelling) for spelling in spellings(lang)]
    return (
        next(filter(files_at, candidates), candidates[0]) if len(candidates) > 1 else candidates[0]
    )


def files_at(location: str) -> dict[tuple[str, ...], str]:
    """The local files, each by what the wildcards stand for in it."""
    path = Path(location).expanduser()
    if path.is_file():
        return {(): str(path)}
    # Only * and ? are special: brackets are common in real names.
    found = glob.glob(str(path).replace("[", "[[]"), recursive=True)
    return matching(str(path), [name for name in found if Path(name).is_file()])


def parts(corpus: CorpusRecipe, where: str) -> list[tuple[str, ...]]:
    """What is read one after the other: each is a file, or a file for each language."""
    stated = locations(corpus, where)
    if corpus.url or not any(map(has_wildcard, stated)):
        return [tuple(stated)]
    sides = list(map(files_at, stated))
    for location, side in zip(stated, sides, strict=True):
        if not side:
            raise UserError(
                f"{where}.path: no file fits {location}. "
                f"Correct the pattern, which starts from {Path.cwd()}."
            )
    found = paired(sides, f"{where}.path")
    if len(found) > 1 and corpus.ids and not corpus.alignment:
        raise UserError(f"{where}.ids: one file cannot name the lines of many. Use `id_pattern`.")
    return found


def members(corpus: CorpusRecipe) -> dict[str, str] | None:
    if isinstance(corpus.member, str):
        return dict.fromkeys(corpus.langs, corpus.member)
    return corpus.member


def format_of(corpus: CorpusRecipe, where: str) -> str:
    stated = locations(corpus, where)
    if corpus.url:
        # A query is no part of the file's name, and may hold a token.
        stated = [urlsplit(url).path for url in stated]
    member = members(corpus)
    if member and not all(map(is_archive, stated)):
        raise UserError(f"{where}.member: {stated[0]} is no zip or tar archive. Remove the key.")
    name = member[corpus.langs[0]] if member else stated[0]
    file_format = corpus.format or names.format_by_name(name)
    if file_format is None:
        raise UserError(
            f"{where}: the name {name} tells no format that can be read. For XML, set `format:` to "
            "tmx, xliff, tbx, wmt_xml, bioc or pubmed. Save a spreadsheet as xlsx or CSV, and a "
            "document as docx or plain text."
        )
    in_one_archive = len(stated) == 1 and is_archive(stated[0])
    expected = len(corpus.langs) if file_format in names.A_FILE_PER_LANGUAGE else 1
    if file_format in names.ONE_FILE_OR_TWO:
        expected = len(stated)
    if len(stated) != expected and not in_one_archive:
        advice = "one file" if expected == 1 else "a file per language, as in `news.{lang}`"
        if file_format == "plain" and not corpus.format:
            advice += f", and {name} is read as that for want of a known ending"
        way_out = "Or set `format:`"
        if file_format == "plain" and len(stated) == 1:
            way_out += f", or for text in one language, `langs: [{corpus.langs[0]}]`"
        raise UserError(f"{where}: format '{file_format}' takes {advice}. {way_out}.")
    if in_one_archive and expected > 1 and not (member or corpus.format) and file_format == "plain":
        file_format = "moses"
    _check_keys(corpus, file_format, where)
    return file_format


def _check_keys(corpus: CorpusRecipe, file_format: str, where: str) -> None:
    for key, formats in _FORMATS_OF_KEYS.items():
        if getattr(corpus, key) and file_format not in formats:
            raise UserError(
                f"{where}: `{key}` is for {', '.join(formats)} files, not {file_format}. "
                f"Set `format: {formats[0]}`, or remove the key."
            )
    if file_format == "docx" and len(corpus.langs) > 1 and not corpus.align:
        raise UserError(f"{where}: Word documents do not match line for line. Add `align: true`.")
    if file_format == "wmt_biomedical":
        has_alignment = corpus.alignment or "alignment" in (members(corpus) or {})
        if not has_alignment or len(corpus.langs) == 1:
            raise UserError(
                f"{where}: wmt_biomedical takes two languages and an `alignment:` file."
            )
