"""Term bases, in TBX 2 or 3. In a corpus, each concept gives one pair."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.formats.varieties import Version, chosen_versions
from mtadapt.formats.xml import XML_LANG, Element, line_of, text_of

_NOT_TO_BE_USED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read(source: Source) -> Iterator[Segment]:
    for line, chosen in _concepts(source, with_every_region=False):
        yield Segment(tuple(chosen[lang][0].text for lang in source.langs), line)


def read_with_synonyms(source: Source) -> Iterator[Segment]:
    """Pair every source term that may be used with its concept's best target term."""
    for line, chosen in _concepts(source, with_every_region=True):
        sources, targets = (chosen[lang] for lang in source.langs)
        for version in sources:
            for term in filter(None, _usable_terms(version.element)):
                yield Segment((term, targets[0].text), line)


def _concepts(
    source: Source, with_every_region: bool
) -> Iterator[tuple[int, dict[str, list[Version]]]]:
    """Each concept's line and its version in each language, or all those of its source."""
    seen: set[str] = set()
    for concept in source.elements("termEntry", "conceptEntry"):
        versions = [
            Version(section.get(XML_LANG, ""), next(iter(_usable_terms(section)), ""), section)
            for section in concept.iter("{*}langSet", "{*}langSec")
        ]
        seen.update(source.language(version.code) for version in versions)
        line, first = line_of(concept), source.langs[0]
        sources = [v for v in versions if v.text and source.language(v.code) == first]
        further = sources[1:] if with_every_region else []
        chosen = chosen_versions(source, [v for v in versions if v not in further], line)
        if chosen is None:
            continue
        if len(chosen) == len(source.langs):
            yield (
                line,
                {lang: [v, *(further if lang == first else ())] for lang, v in chosen.items()},
            )
        else:
            source.left_out.add("term_in_one_language", line, [v.text for v in versions])
    source.require_languages(seen)


def _usable_terms(section: Element) -> list[str]:
    """The preferred one is first."""
    usable: list[str] = []
    for term in section.iter("{*}term"):
        group = next(term.iterancestors())
        notes = group.iter("{*}termNote", "{*}administrativeStatus")
        statuses = [text_of(note).strip().lower() for note in notes]
        if not any(status.startswith(_NOT_TO_BE_USED) for status in statuses):
            is_preferred = any(status.startswith("preferred") for status in statuses)
            usable.insert(0 if is_preferred else len(usable), text_of(term).strip())
    return usable
