"""Translation memories."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.inline_codes import text_without_codes, without_omegat_tags
from mtadapt.corpora.formats.markup import XML_LANG, elements, line_of
from mtadapt.corpora.formats.source import Source


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    is_omegats = False
    for unit in elements(source.paths[0], "header", "tu"):
        if unit.tag.endswith("header"):
            is_omegats = unit.get("creationtool", "").lower().startswith("omegat")
            continue
        texts: dict[str, str] = {}
        for variant in unit.iterfind("{*}tuv"):
            lang = source.language(variant.get(XML_LANG) or variant.get("lang"))
            text = texts.get(lang) or text_without_codes(variant.find("{*}seg"), {})
            texts[lang] = without_omegat_tags(text) if is_omegats else text
        seen.update(texts)
        # A tuid names a unit. Only `id_pattern` says that it also names a document.
        document = unit.get("tuid", "") if source.id_pattern else ""
        yield Segment(tuple(texts.get(lang, "") for lang in source.langs), line_of(unit), document)
    source.require_languages(seen)
