"""Moses normalisation, tokenisation and detokenisation, through sacremoses."""

import re
import unicodedata
from collections.abc import Sequence

import regex
from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

from mtadapt.languages import standard

_HAVE_APOSTROPHE_RULES = ("en", "fr", "it")
# Moses knows only the punctuation of Latin scripts. Armenian's and Tibetan's stand inside words.
_NEEDLESS_SPACE = regex.compile(r" ?([՛՜՞་]) ?| (?=[¹²³⁰-₎،؛՝።-፨၊།]|[^\P{Sentence_Terminal}.!?])")
_NOT_PRINTED = regex.compile(r"(?!\p{Join_Control})\p{C}")
_SIGN_OR_JOINER = r"[\p{M}\p{Join_Control}]"
_STOCK_PADDING = MosesTokenizer.PAD_NOT_ISALNUM[0]


def is_lost_by_moses(character: str) -> bool:
    """Moses drops a joiner, as Persian has, and cuts a word at some vowel signs and tone marks."""
    return bool(regex.match(_SIGN_OR_JOINER, character) and _STOCK_PADDING.match(character))


class Moses:
    def __init__(self, code: str, whole_words: bool = False) -> None:
        """`whole_words` keeps what `is_lost_by_moses`."""
        lang, self._whole_words = standard(code), whole_words
        # Its rule for numbers turns French 10 000 into 10,000, which is ten.
        self._normaliser = MosesPunctNormalizer(
            lang, norm_numbers=False, post_remove_control_chars=not whole_words
        )
        self._tokeniser = MosesTokenizer(lang)
        if whole_words:
            stock, padded = self._tokeniser.PAD_NOT_ISALNUM
            padding = regex.compile(f"(?!{_SIGN_OR_JOINER}){stock.pattern}")
            self._tokeniser.PAD_NOT_ISALNUM = padding, padded
        self._detokeniser = MosesDetokenizer(lang)
        marks = "[/:&+_@]" if lang in _HAVE_APOSTROPHE_RULES else "[/:&+_@']"
        self._mark = re.compile(rf"(?<=[^\W_])({marks})(?=[^\W_])|{marks}")
        self._spaced_mark = re.compile(f" ?({marks}) ?")

    def tokenise(self, line: str) -> list[str]:
        text = self._normaliser.normalize(unicodedata.normalize("NFC", line))
        text = _NOT_PRINTED.sub("", text) if self._whole_words else text
        tokens = self._tokeniser.tokenize(text, escape=False, return_str=True)
        # Moses cuts km/h, 10:30 and geht's apart, and cannot join them again.
        inside_word = (bool(found[1]) for found in self._mark.finditer(text))
        return self._spaced_mark.sub(lambda m: m[1] if next(inside_word) else m[0], tokens).split()

    def as_in_moses(self, line: str) -> str:
        """The stock tokeniser's output, which is what `multi-bleu.perl` is run on."""
        text = self._normaliser.normalize(line)
        return str(self._tokeniser.tokenize(text, escape=False, return_str=True))

    def detokenise(self, tokens: Sequence[str]) -> str:
        return str(_NEEDLESS_SPACE.sub(r"\1", self._detokeniser.detokenize(tokens, unescape=False)))
