"""Finding the headings and sentences of running text."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from sentence_splitter import SentenceSplitter, SentenceSplitterException

from mtadapt.corpora.corpus import LABEL, UNNAMED, Segment
from mtadapt.corpora.reading.headings import looks_like_heading
from mtadapt.errors import UserError

_LABEL = re.compile(r"(?:^|(?<=[.!?。！？]))\s*([^\W\d_][^.!?:：。\d]{3,60}?)\s*[:：]\s*")
_CHINESE_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”」]?")


def split_documents(documents: Iterable[Segment], lang: str) -> Iterator[Segment]:
    for whole in documents:
        document = whole.document or f"{UNNAMED}{whole.line}"
        passages = [(whole.texts[0], True)] if whole.heading else at_headings(whole.texts[0])
        for text, heading in passages:
            for piece in [text] if heading else sentences_of(text, lang):
                yield whole._replace(texts=(piece,), document=document, heading=heading)


def label_inline_headings(segment: Segment) -> Segment:
    """A heading that opens a line gives its section, and stays in the text."""
    opening = (_LABEL.match(text) for text in segment.texts)
    labels = [found[1] for found in opening if found and _is_heading(found[1])]
    if not labels or segment.section == "H1":
        return segment
    return segment._replace(section="".join(LABEL + label for label in labels))


def opening_label(text: str) -> re.Match[str] | None:
    """Words before a colon at the start, which may be a heading."""
    return _LABEL.match(text)


def sentences_of(text: str, lang: str) -> list[str]:
    return list(filter(None, map(str.strip, _splitter(lang)(text))))


def _is_heading(label: str) -> bool:
    return label.isupper() and looks_like_heading(label)


def at_headings(text: str) -> Iterator[tuple[str, bool]]:
    """Cut at headings in capitals, such as `RÉSULTATS :`."""
    start = 0
    for label in _LABEL.finditer(text):
        if _is_heading(label[1]):
            yield text[start : label.start()], False
            yield label[1], True
            start = label.end()
    yield text[start:], False


@cache
def _splitter(lang: str) -> Callable[[str], list[str]]:
    if lang in ("zh", "ja"):
        return _CHINESE_SENTENCE.findall
    try:
        split: Callable[[str], list[str]] = SentenceSplitter(lang).split
    except SentenceSplitterException as error:
        raise UserError(
            f"There is no sentence splitter for '{lang}'. Give one sentence per line instead."
        ) from error
    return split
