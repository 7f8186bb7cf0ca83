"""Chinese word segmentation through jieba, and its undoing."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import regex

# jieba would cut a word such as Sjögren apart, so it sees only Chinese characters.
_LETTER = r"[^\W\p{Han}]"
_TOKEN = regex.compile(rf"(\p{{Han}}+)|{_LETTER}+(?:[-.,:/']{_LETTER}+)*|\S")
_NOT_PRINTED = regex.compile(r"(?!\s)\p{C}")
_NEEDLESS_SPACE = regex.compile(rf"(?<!{_LETTER}(?: [,;:.])?) | (?!{_LETTER})")


class Chinese:
    def tokenise(self, line: str) -> list[str]:
        text = _NOT_PRINTED.sub("", unicodedata.normalize("NFC", line))
        return [
            word
            for found in _TOKEN.finditer(" ".join(text.split()))
            for word in (self._jieba.cut(found[0]) if found[1] else [found[0]])
        ]

    def detokenise(self, tokens: Sequence[str]) -> str:
        """Spaces stay only between words of other scripts."""
        return str(_NEEDLESS_SPACE.sub("", " ".join(tokens)))

    @cached_property
    def _jieba(self) -> Any:
        import jieba  # noqa: PLC0415

        segmenter = jieba.Tokenizer()
        # Its own start-up loads a cache from the temporary folder that all users share.
        segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
        segmenter.initialized = True
        return segmenter
