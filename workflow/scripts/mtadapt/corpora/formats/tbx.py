"""Term bases, in TBX 2 or 3. Each concept gives one pair."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.markup import XML_LANG, Element, elements, line_of, text_of
from mtadapt.corpora.formats.source import Source

_NOT_TO_BE_USED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for concept in elements(source.paths[0], "termEntry", "conceptEntry"):
        terms: dict[str, str] = {}
        for section in concept.iter("{*}langSet", "{*}langSec"):
            lang = source.language(section.get(XML_LANG))
            terms[lang] = terms.get(lang) or _best_term(section)
        seen.update(terms)
        if all(texts := tuple(terms.get(lang, "") for lang in source.langs)):
            yield Segment(texts, line_of(concept))
        else:
            source.left_out.add("term_in_one_language", line_of(concept), list(terms.values()))
    source.require_languages(seen)


def _best_term(section: Element) -> str:
    """The preferred one, or else the first that may be used."""
    usable: list[str] = []
    for term in section.iter("{*}term"):
        group = next(term.iterancestors())
        notes = group.iter("{*}termNote", "{*}administrativeStatus")
        statuses = [text_of(note).strip().lower() for note in notes]
        if not any(status.startswith(_NOT_TO_BE_USED) for status in statuses):
            is_preferred = any(status.startswith("preferred") for status in statuses)
            usable.insert(0 if is_preferred else len(usable), text_of(term).strip())
    return next(iter(usable), "")
