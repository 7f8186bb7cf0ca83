"""PubMed records: titles and labelled abstracts, in English and in an article's own language."""

from collections.abc import Iterator
from typing import NamedTuple

from mtadapt.corpora.corpus import LABEL, Segment
from mtadapt.corpora.formats.passages import safe_pairs
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.running_text import at_headings, sentences_of
from mtadapt.formats.xml import Element, line_of, text_of


class _Part(NamedTuple):
    label: str
    sentences: list[str]


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    for record in source.elements("PubmedArticle", "PubmedBookArticle"):
        titles, abstracts = _titles(record, source), _abstracts(record, source)
        seen.update(titles, abstracts)
        place = Segment((), line_of(record), record.findtext("*/PMID") or "", source.section)
        sides = [[titles[lang]] if titles.get(lang) else [] for lang in source.langs]
        yield from safe_pairs(source, sides, place._replace(section="H1"))
        parts = [list(_parts(abstracts.get(lang), lang)) for lang in source.langs]
        if len(set(map(len, parts))) > 1:
            parts = [[_Part("", [s for part in side for s in part.sentences])] for side in parts]
        for same in zip(*parts, strict=True):
            labels, labelled = tuple(part.label for part in same), place
            if source.align and any(labels):
                labelled = place._replace(section="".join(LABEL + label for label in labels))
            pairs = list(safe_pairs(source, [part.sentences for part in same], labelled))
            if pairs and any(labels) and not source.align:
                yield place._replace(texts=labels, heading=True)
            yield from pairs
    source.require_languages(seen)


def _titles(record: Element, source: Source) -> dict[str, str]:
    english = text_of(record.find(".//ArticleTitle")).strip()
    # PubMed brackets a title that it has translated.
    if english.startswith("[") and english.endswith(("]", "].")):
        english = "".join(english[1:].rsplit("]", 1))
    en = source.language("en")
    titles = {en: "" if english.rstrip(".") == "Not Available" else english}
    langs = [source.language(element.text) for element in record.iterfind(".//Language")]
    vernacular = next((lang for lang in langs if lang != en), None)
    if vernacular:
        titles[vernacular] = text_of(record.find(".//VernacularTitle")).strip()
    return titles


def _abstracts(record: Element, source: Source) -> dict[str, Element]:
    abstracts: dict[str, Element] = {}
    for abstract in record.iter("Abstract", "OtherAbstract"):
        abstracts.setdefault(source.language(abstract.get("Language", "en")), abstract)
    return abstracts


def _parts(abstract: Element | None, lang: str) -> Iterator[_Part]:
    for element in [] if abstract is None else abstract.iterfind("AbstractText"):
        label = element.get("Label", "")
        for text, is_heading in at_headings(text_of(element)):
            if is_heading:
                label = text
            elif sentences := sentences_of(text, lang):
                yield _Part(label, sentences)
