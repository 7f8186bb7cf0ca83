"""Moses normalisation, tokenisation and detokenisation, through sacremoses."""

import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import repeat
from multiprocessing import get_context

from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

LINES_PER_TASK = 500
_HAVE_APOSTROPHE_RULES = ("en", "fr", "it")
_BEFORE_SUPERSCRIPT = re.compile(" (?=[¹²³⁰-₎])")


class Moses:
    def __init__(self, lang: str) -> None:
        # Its rule for numbers turns French 10 000 into 10,000, which is ten.
        self._normaliser = MosesPunctNormalizer(
            lang, norm_numbers=False, post_remove_control_chars=True
        )
        self._tokeniser = MosesTokenizer(lang)
        self._detokeniser = MosesDetokenizer(lang)
        marks = "[/:&+_@]" if lang in _HAVE_APOSTROPHE_RULES else "[/:&+_@']"
        self._mark = re.compile(rf"(?<=[^\W_])({marks})(?=[^\W_])|{marks}")
        self._spaced_mark = re.compile(f" ?({marks}) ?")

    def tokenise(self, line: str) -> list[str]:
        text = self._normaliser.normalize(unicodedata.normalize("NFC", line))
        tokens = self._tokeniser.tokenize(text, escape=False, return_str=True)
        # Moses cuts km/h, 10:30 and geht's apart, and cannot join them again.
        inside_word = (bool(found[1]) for found in self._mark.finditer(text))
        return self._spaced_mark.sub(lambda m: m[1] if next(inside_word) else m[0], tokens).split()

    def detokenise(self, tokens: Sequence[str]) -> str:
        return _BEFORE_SUPERSCRIPT.sub("", self._detokeniser.detokenize(tokens, unescape=False))


moses = cache(Moses)


def tokenise_all(lines: Sequence[str], lang: str, processes: int) -> list[list[str]]:
    if processes == 1 or len(lines) <= LINES_PER_TASK:
        return [_tokenise(line, lang) for line in lines]
    return list(_pool(processes).map(_tokenise, lines, repeat(lang), chunksize=LINES_PER_TASK))


def _tokenise(line: str, lang: str) -> list[str]:
    return moses(lang).tokenise(line)


@cache
def _pool(processes: int) -> ProcessPoolExecutor:
    # A forked copy of a process that holds torch or CUDA can hang.
    return ProcessPoolExecutor(processes, get_context("spawn"))
