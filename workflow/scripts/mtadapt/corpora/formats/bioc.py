"""BioC XML, in which an article's languages are neighbouring documents with one id."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.passages import safe_pairs
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.formats.xml import line_of, text_of


class _Passage(NamedTuple):
    document: str
    line: int
    lang: str
    kind: str
    sentences: list[str]


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for document, passages in groupby(_passages(source), lambda passage: passage.document):
        by_kind: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        lines = {}
        for passage in passages:
            seen.add(passage.lang)
            by_kind[passage.kind][passage.lang] += passage.sentences
            lines[passage.kind] = passage.line
        for kind in sorted(by_kind, key=lambda kind: kind != "title"):
            place = Segment((), lines[kind], document, "H1" if kind == "title" else source.section)
            yield from safe_pairs(source, [by_kind[kind][lang] for lang in source.langs], place)
    source.require_languages(seen)


def _passages(source: Source) -> Iterator[_Passage]:
    for document in source.elements("document"):
        for passage in document.iterfind("passage"):
            infons = {
                infon.get("key"): infon.text or ""
                for infon in [*document.iterfind("infon"), *passage.iterfind("infon")]
            }
            alone = source.langs[0] if len(source.langs) == 1 else None
            lang = source.language(infons.get("language", alone))
            sentences = [text_of(text).strip() for text in passage.iterfind("sentence/text")]
            if not sentences and lang in source.langs:
                sentences = sentences_of(text_of(passage.find("text")), lang)
            kind = (infons.get("section") or infons.get("type", "")).lower()
            name = document.findtext("id") or ""
            yield _Passage(name, line_of(passage), lang, kind, list(filter(None, sentences)))
