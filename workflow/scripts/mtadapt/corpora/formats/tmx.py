"""Translation memories."""

import re
from collections.abc import Iterator

from lxml import etree

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.sources import open_bytes
from mtadapt.errors import UserError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's formatting codes, not text.
_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")


def read(source: Source) -> Iterator[Segment]:
    path = source.paths[0]
    seen: set[str] = set()
    with open_bytes(path) as file:
        try:
            for _, unit in etree.iterparse(file, tag="{*}tu", resolve_entities=False):
                texts = _texts(unit)
                seen.update(texts)
                # A tuid names a unit. Only `id_pattern` says that it also names a document.
                document = unit.get("tuid", "") if source.id_pattern else ""
                sides = tuple(texts.get(lang, "") for lang in source.langs)
                yield Segment(sides, unit.sourceline, document)
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise UserError(
                f"{path}, line {error.lineno}: not well-formed XML ({error.msg}). "
                "Repair the file, or export it again."
            ) from error
    if missing := [lang for lang in source.langs if lang not in seen]:
        raise UserError(
            f"{path} has no text in '{missing[0]}'; its languages are: "
            f"{', '.join(sorted(seen)) or 'none'}. Correct the corpus's `langs:`."
        )


def _texts(unit: etree._Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for variant in unit.iterfind("{*}tuv"):
        code = variant.get(_XML_LANG) or variant.get("lang") or ""
        segment = variant.find("{*}seg")
        if segment is not None:
            etree.strip_elements(segment, *_CODES, with_tail=False)
            text = etree.tostring(segment, method="text", encoding="unicode", with_tail=False)
            texts.setdefault(re.split("[-_]", code.lower())[0], re.sub(r"\s*\n\s*", " ", text))
    return texts
