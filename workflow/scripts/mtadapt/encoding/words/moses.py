"""Moses normalisation, tokenisation and detokenisation, through sacremoses."""

import re
import unicodedata
from collections.abc import Sequence

from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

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

    def as_in_moses(self, line: str) -> str:
        """The stock tokeniser's output, which is what `multi-bleu.perl` is run on."""
        text = self._normaliser.normalize(line)
        return str(self._tokeniser.tokenize(text, escape=False, return_str=True))

    def detokenise(self, tokens: Sequence[str]) -> str:
        return _BEFORE_SUPERSCRIPT.sub("", self._detokeniser.detokenize(tokens, unescape=False))
