"""Translation memories."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.markup import elements, language, line_of, text_without_codes
from mtadapt.corpora.formats.source import Source

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for unit in elements(source.paths[0], "tu"):
        texts: dict[str, str] = {}
        for variant in unit.iterfind("{*}tuv"):
            lang = language(variant.get(_XML_LANG) or variant.get("lang"), source.langs)
            texts[lang] = texts.get(lang) or text_without_codes(variant.find("{*}seg"))
        seen.update(texts)
        # A tuid names a unit. Only `id_pattern` says that it also names a document.
        document = unit.get("tuid", "") if source.id_pattern else ""
        yield Segment(tuple(texts.get(lang, "") for lang in source.langs), line_of(unit), document)
    source.require_languages(seen)
