"""Translation memories."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.formats.varieties import Version, chosen_versions
from mtadapt.formats.inline_codes import text_without_codes, without_omegat_tags
from mtadapt.formats.states import BY_MACHINE, is_unreviewed_in_tmx
from mtadapt.formats.xml import XML_LANG, line_of


def read(source: Source) -> Iterator[Segment]:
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
            yield Segment(texts, line_of(unit), unit.get("tuid", "") if source.id_pattern else "")
    source.require_languages(seen)
