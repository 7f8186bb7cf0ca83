"""XLIFF 1.2 and 2. Each `file` element is a document."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.markup import Element, elements, language, line_of, text_without_codes
from mtadapt.corpora.formats.source import Source

_LANGUAGE_ATTRIBUTES = (("source-language", "srcLang"), ("target-language", "trgLang"))


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for unit in elements(source.paths[0], "trans-unit", "unit"):
        above = {key: value for parent in unit.iterancestors() for key, value in parent.items()}
        langs = [
            language(str(above.get(old) or above.get(new, "")), source.langs)
            for old, new in _LANGUAGE_ATTRIBUTES
        ]
        # A file need not name its target language.
        langs[1] = langs[1] or next((lang for lang in source.langs if lang != langs[0]), "")
        seen.update(langs)
        for sides in _segments(unit):
            texts = dict(zip(langs, map(text_without_codes, sides), strict=True))
            wanted = tuple(texts.get(lang, "") for lang in source.langs)
            if len(wanted) > 1 and _is_untranslated(unit, sides[1]):
                source.left_out.add("untranslated", line_of(unit), wanted)
            else:
                yield Segment(wanted, line_of(unit), str(above.get("original", "")))
    source.require_languages(seen)


def _is_untranslated(unit: Element, target: Element | None) -> bool:
    """Tools fill such a target with a copy of the source."""
    state = None if target is None else target.get("state")
    return unit.get("translate") == "no" or state in ("new", "needs-translation")


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    if marks := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):
        targets = {m.get("mid"): m for m in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets:
            return [(mark, targets.get(mark.get("mid"))) for mark in marks]
    parts = unit.findall("{*}segment") or [unit]
    return [(part.find("{*}source"), part.find("{*}target")) for part in parts]
