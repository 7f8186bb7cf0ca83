"""Term bases, in TBX 2 or 3. Each concept gives one pair."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.formats.varieties import Version, chosen_versions
from mtadapt.formats.xml import XML_LANG, Element, line_of, text_of

_NOT_TO_BE_USED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for concept in source.elements("termEntry", "conceptEntry"):
        versions = [
            Version(section.get(XML_LANG, ""), _best_term(section), section)
            for section in concept.iter("{*}langSet", "{*}langSec")
        ]
        seen.update(source.language(version.code) for version in versions)
        line = line_of(concept)
        chosen = chosen_versions(source, versions, line)
        if chosen is None:
            continue
        if len(chosen) == len(source.langs):
            yield Segment(tuple(chosen[lang].text for lang in source.langs), line)
        else:
            source.left_out.add("term_in_one_language", line, [v.text for v in versions])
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
