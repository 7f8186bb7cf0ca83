"""Splitting a monolingual document into headings and sentences."""

import re
from collections.abc import Callable, Iterable, Iterator

from sentence_splitter import SentenceSplitter, SentenceSplitterException

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.headings import looks_like_heading
from mtadapt.errors import UserError

_LABEL = re.compile(r"(?:^|(?<=[.!?。！？]))\s*([^\W\d_][^.!?:：。\d]{3,60}?)\s*[:：]\s*")
_CHINESE_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”」]?")


def split_documents(documents: Iterable[Segment], lang: str) -> Iterator[Segment]:
    sentences_of = _splitter(lang)
    for whole in documents:
        document = whole.document or f"{UNNAMED}{whole.line}"
        for text, heading in _passages(whole.texts[0]):
            for piece in [text] if heading else filter(str.strip, sentences_of(text)):
                yield whole._replace(texts=(piece.strip(),), document=document, heading=heading)


def _passages(text: str) -> Iterator[tuple[str, bool]]:
    """Cut at headings in capitals, such as `RÉSULTATS :`."""
    start = 0
    for label in _LABEL.finditer(text):
        if label[1].isupper() and looks_like_heading(label[1]):
            yield text[start : label.start()], False
            yield label[1], True
            start = label.end()
    yield text[start:], False


def _splitter(lang: str) -> Callable[[str], list[str]]:
    if lang in ("zh", "ja"):
        return _CHINESE_SENTENCE.findall
    try:
        split: Callable[[str], list[str]] = SentenceSplitter(lang).split
    except SentenceSplitterException as error:
        raise UserError(
            f"`split:` has no sentence splitter for '{lang}'. Give one sentence per line instead."
        ) from error
    return split
