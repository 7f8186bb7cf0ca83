"""XLIFF 1.2 and 2. Where there are several `file` elements, each is a document."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair, of_elements
from mtadapt.corpora.formats.source import Source
from mtadapt.formats.inline_codes import coded, text_without_codes, unwrapped_in
from mtadapt.formats.states import context_of, xliff_fault
from mtadapt.formats.xml import Element, inherited, line_of

_LANGUAGE_ATTRIBUTES = (("source-language", "srcLang"), ("target-language", "trgLang"))
# What tools call a file of any project. Two of one name are not the same document.
_GENERIC_NAME = re.compile(
    r"(f|file|doc|document|text|untitled|unknown|none|default|global|source|input|export|index"
    r"|main|app|content|messages?|strings|resources?|translations?|localizable|infoplist"
    r"|launchscreen|ng|template)[-_ ]?\d{0,2}|\d{1,2}",
    re.IGNORECASE,
)


def read(source: Source) -> Iterator[Segment]:
    has_documents = source.id_pattern or source.is_one_of_several or _has_several_files(source)
    for segment, unit, _ in _finished(source):
        document = _document(source, inherited(unit, "original")) if has_documents else ""
        yield segment._replace(document=document)


def saved_pairs(source: Source, langs: Sequence[str]) -> Iterator[SavedPair]:
    for segment, unit, by_lang in _finished(source):
        elements = [side for side in map(by_lang.get, langs) if side is not None]
        if len(elements) == len(langs):
            sides = [unwrapped_in(side, coded(side, _originals(unit))) for side in elements]
            plain = [segment.texts[source.langs.index(lang)] for lang in langs]
            yield of_elements(sides, plain)._replace(context=context_of(unit) or None)


def _finished(source: Source) -> Iterator[tuple[Segment, Element, dict[str, Element | None]]]:
    """Each segment that a person has translated, with its unit, and its element by language."""
    seen: set[str] = set()
    for unit in _units(source):
        originals = _originals(unit)
        codes = [inherited(unit, old) or inherited(unit, new) for old, new in _LANGUAGE_ATTRIBUTES]
        langs = list(map(source.language, codes))
        # A file need not name its target language.
        langs[1] = langs[1] or next((lang for lang in source.langs if lang != langs[0]), "")
        seen.update(langs)
        for sides in _segments(unit):
            plain = [text_without_codes(side, originals) for side in sides]
            texts = dict(zip(langs, plain, strict=True))
            wanted = tuple(texts.get(lang, "") for lang in source.langs)
            fault = "untranslated" if inherited(unit, "translate") == "no" else None
            fault = fault or xliff_fault(unit, sides[1])
            if variety := source.other_variety(langs):
                source.left_out.add(variety, line_of(unit), plain)
            elif fault and source.langs != langs[:1]:
                source.left_out.add(fault, line_of(unit), wanted)
            else:
                yield Segment(wanted, line_of(unit)), unit, dict(zip(langs, sides, strict=True))
    source.require_languages(seen)


def _units(source: Source) -> Iterator[Element]:
    return source.elements("trans-unit", "unit")


def _originals(unit: Element) -> dict[str, str]:
    return {data.get("id", ""): data.text or "" for data in unit.iter("{*}data")}


def _has_several_files(source: Source) -> bool:
    """A lone file is a whole memory. As a document, one test line would bar it from training."""
    names: set[str | None] = set()
    for unit in _units(source):
        names.update(file.get("original") for file in unit.iterancestors("{*}file"))
        if len(names) > 1:
            return True
    return False


def _document(source: Source, original: str) -> str:
    # This kind of path takes both slashes.
    stem = PureWindowsPath(original).name.partition(".")[0]
    is_generic = _GENERIC_NAME.fullmatch(stem) and not source.id_pattern
    return UNNAMED + original if is_generic else original


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    if marks := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):
        targets = {m.get("mid"): m for m in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets:
            return [(mark, targets.get(mark.get("mid"))) for mark in marks]
    parts = unit.findall("{*}segment") or [unit]
    return [(part.find("{*}source"), part.find("{*}target")) for part in parts]
