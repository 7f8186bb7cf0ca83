"""XLIFF 1.2 and 2. Each `file` element is a document."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.inline_codes import text_without_codes
from mtadapt.corpora.formats.markup import Element, elements, line_of
from mtadapt.corpora.formats.source import Source

_LANGUAGE_ATTRIBUTES = (("source-language", "srcLang"), ("target-language", "trgLang"))
_UNUSABLE_STATES = {
    **dict.fromkeys(("new", "needs-translation", "initial"), "untranslated"),
    **dict.fromkeys(("needs-adaptation", "needs-l10n"), "needs_adaptation"),
}


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for unit in elements(source.paths[0], "trans-unit", "unit"):
        # The nearest element's attribute holds.
        lineage = reversed([unit, *unit.iterancestors()])
        above = {key: value for element in lineage for key, value in element.items()}
        originals = {data.get("id", ""): data.text or "" for data in unit.iter("{*}data")}
        langs = [
            source.language(str(above.get(old) or above.get(new, "")))
            for old, new in _LANGUAGE_ATTRIBUTES
        ]
        # A file need not name its target language.
        langs[1] = langs[1] or next((lang for lang in source.langs if lang != langs[0]), "")
        seen.update(langs)
        for sides in _segments(unit):
            plain = (text_without_codes(side, originals) for side in sides)
            texts = dict(zip(langs, plain, strict=True))
            wanted = tuple(texts.get(lang, "") for lang in source.langs)
            fault = "untranslated" if above.get("translate") == "no" else _fault(sides[1])
            if fault and source.langs != langs[:1]:
                source.left_out.add(fault, line_of(unit), wanted)
            else:
                yield Segment(wanted, line_of(unit), str(above.get("original", "")))
    source.require_languages(seen)


def _fault(target: Element | None) -> str | None:
    """Tools fill such a target with a copy of the source, or an older source's translation."""
    around = [] if target is None else [target, *target.iterancestors("{*}target", "{*}segment")]
    return next(filter(None, (_UNUSABLE_STATES.get(own.get("state", "")) for own in around)), None)


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    if marks := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):
        targets = {m.get("mid"): m for m in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets:
            return [(mark, targets.get(mark.get("mid"))) for mark in marks]
    parts = unit.findall("{*}segment") or [unit]
    return [(part.find("{*}source"), part.find("{*}target")) for part in parts]
