"""Translation memories."""

from collections.abc import Iterator, Sequence

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair, of_elements
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.formats.varieties import Version, chosen_versions
from mtadapt.formats.inline_codes import (
    coded,
    text_without_codes,
    with_omegat_tags,
    without_omegat_tags,
)
from mtadapt.formats.states import BY_MACHINE, is_unreviewed_in_tmx
from mtadapt.formats.xml import XML_LANG, line_of


def read(source: Source) -> Iterator[Segment]:
    return (segment for segment, _, _ in _units(source))


def saved_pairs(source: Source, langs: Sequence[str]) -> Iterator[SavedPair]:
    for _, chosen, is_omegats in _units(source):
        versions = [chosen[lang] for lang in langs if lang in chosen]
        if len(versions) == len(langs):
            sides = [coded(version.element.find("{*}seg"), {}) for version in versions]
            if is_omegats:
                sides = list(map(with_omegat_tags, sides))
            yield of_elements(sides, [version.text for version in versions])


def _units(source: Source) -> Iterator[tuple[Segment, dict[str, Version], bool]]:
    """Each with its versions, and whether OmegaT wrote it."""
    seen: set[str] = set()
    is_omegats, reads_only_sources = False, False
    for unit in source.elements("header", "tu"):
        if unit.tag.endswith("header"):
            is_omegats = unit.get("creationtool", "").lower().startswith("omegat")
            reads_only_sources = source.langs == [source.language(unit.get("srclang"))]
            continue
        versions = []
        for variant in unit.iterfind("{*}tuv"):
            text = text_without_codes(variant.find("{*}seg"), {})
            code = variant.get(XML_LANG) or variant.get("lang") or ""
            seen.add(source.language(code))
            versions.append(
                Version(code, without_omegat_tags(text) if is_omegats else text, variant)
            )
        chosen = chosen_versions(source, versions, line_of(unit))
        if chosen is None:
            continue
        texts = tuple(chosen[lang].text if lang in chosen else "" for lang in source.langs)
        variants = [version.element for version in chosen.values()]
        if not reads_only_sources and is_unreviewed_in_tmx(unit, variants):
            source.left_out.add(BY_MACHINE, line_of(unit), texts)
        else:
            # A tuid names a unit. Only `id_pattern` says that it also names a document.
            document = unit.get("tuid", "") if source.id_pattern else ""
            yield Segment(texts, line_of(unit), document), chosen, is_omegats
    source.require_languages(seen)
