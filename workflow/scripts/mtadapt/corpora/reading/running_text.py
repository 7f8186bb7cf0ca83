"""Finding the headings and sentences of running text."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain

import regex
from sentence_splitter import SentenceSplitter, SentenceSplitterException

from mtadapt.corpora.corpus import LABEL, UNNAMED, Segment
from mtadapt.corpora.reading.headings import looks_like_heading
from mtadapt.languages import space_between_sentences, standard

_LABEL = re.compile(r"(?:^|(?<=[.!?。！？]))\s*([^\W\d_][^.!?:：。\d]{3,60}?)\s*[:：]\s*")
_OTHER_SPACES = re.compile(r"[^\S \n]|\u200b")
_WORDS_END, _CHARACTERS_AT_ONCE = 20, 10_000
_LONG_WORD = re.compile(rf"\S{{{2 * _WORDS_END},}}")
_BETWEEN_LETTERS = re.compile(r"(?<=\w) (?=\w)")
_CLOSING = r"[\p{Close_Punctuation}\p{Final_Punctuation}]*"
_CHINESE_SENTENCE = regex.compile(rf"[^。！？]+[。！？]*{_CLOSING}")
_GOES_ON = regex.compile(r"\P{Sentence_Terminal}\n\p{Ll}|,\n.")
# The Moses rules know only Latin stops, and look for a capital after them.
_AFTER_A_STOP = regex.compile(
    rf"(?<=[^\P{{Sentence_Terminal}}.]{_CLOSING})\s+(?!\p{{Ll}})"
    rf"|(?<=\p{{Lo}}\p{{M}}*\p{{Lo}}\p{{M}}*\.{_CLOSING})\s+"
)


def split_documents(documents: Iterable[Segment], lang: str) -> Iterator[Segment]:
    for whole in documents:
        document = whole.document or f"{UNNAMED}{whole.line}"
        passages = [(whole.texts[0], True)] if whole.heading else at_headings(whole.texts[0])
        for text, heading in passages:
            for piece in [text] if heading else sentences_of(text, lang):
                yield whole._replace(texts=(piece,), document=document, heading=heading)


def unwrapped(lines: Iterable[Segment]) -> Iterator[Segment]:
    """Join each line that stops in mid-sentence to the next."""
    paragraphs: list[list[Segment]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else None
        if last and not last.heading and _GOES_ON.fullmatch(_seam(last, line)):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        yield paragraph[0]._replace(texts=(" ".join(line.texts[0].strip() for line in paragraph),))


def _seam(line: Segment, following: Segment) -> str:
    return f"{line.texts[0].rstrip()[-1:]}\n{following.texts[0].lstrip()[:1]}"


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
    """Any kind of space can end a sentence, though the splitter knows only the plain one."""
    spaced = _OTHER_SPACES.sub(" ", text)
    sentences = list(filter(None, map(str.strip, _splitter(lang)(spaced))))
    return sentences if spaced == text else list(_as_written(sentences, spaced, text))


def _as_written(sentences: list[str], spaced: str, text: str) -> Iterator[str]:
    """With their no-break spaces again."""
    end = 0
    for words in map(str.split, sentences):
        start = end = spaced.index(words[0], end)
        for word in words:
            end = spaced.index(word, end) + len(word)
        yield text[start:end]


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
    if not space_between_sentences(lang):
        return lambda text: list(_CHINESE_SENTENCE.findall(text))
    try:
        return partial(_split_in_linear_time, SentenceSplitter(standard(lang)).split)
    except SentenceSplitterException:
        # A language without a list of abbreviations takes the English one.
        english = _splitter("en")
        return lambda text: list(chain.from_iterable(map(english, _AFTER_A_STOP.split(text))))


def _split_in_linear_time(split: Callable[[str], list[str]], text: str) -> list[str]:
    """The splitter takes quadratic time over a long word, such as a run of dots, or a long text.

    It judges a word by its ends, and never ends a sentence between two letters.
    """
    long_words = iter(_LONG_WORD.findall(text))
    text = _LONG_WORD.sub(lambda word: word[0][:_WORDS_END] + word[0][-_WORDS_END:], text)
    parts, start = [], 0
    while space := _BETWEEN_LETTERS.search(text, start + _CHARACTERS_AT_ONCE):
        parts.append(text[start : space.start()])
        start = space.end()
    lines = " ".join("\n".join(split(part)) for part in [*parts, text[start:]])
    return _LONG_WORD.sub(lambda _: next(long_words), lines).split("\n")
