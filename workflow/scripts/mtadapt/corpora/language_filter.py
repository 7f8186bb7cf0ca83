"""Which lines are in a wrong language, given what an identifier says of them.

An identifier's first guess is often wrong for short lines, for names and code, and for a language
with a bigger neighbour. So a line is removed only if the odds against its language are high.
"""

import logging
import math
from collections.abc import Sequence
from functools import cache

import regex

from mtadapt.corpora.identifiers import LEAST_PROBABILITY, Identifier
from mtadapt.languages import are_alike, is_chinese, language_among, script, standard
from mtadapt.words import HAN_OR_KANA, runs_of_letters

log = logging.getLogger(__name__)

# The log odds that remove a line of n words are MARGIN + SHORTNESS / n.
MARGIN, SHORTNESS = 1.0, 6.0
CLOSE_MARGIN, CLOSE_SHORTNESS = 4.0, 40.0

# The languages that identifiers take each of these for
_CLOSE = {
    "af": "nl",
    "an": "es ca",
    "ast": "es gl pt",
    "be": "ru uk",
    "bs": "hr sh sl sr",
    "ca": "es oc",
    "da": "nn no",
    "gl": "es pt",
    "hr": "bs sh sl sr",
    "lb": "de",
    "mk": "bg ru sr",
    "nb": "da nn sv",
    "nn": "da no sv",
    "no": "da nn sv",
    "oc": "ca es fr",
    "sk": "cs",
    "sl": "bs hr sh sr",
    "sr": "bg bs hr mk ru sh sl",
}
# With the names that Unicode has for their parts
_SCRIPTS_WITH_HAN = {
    **dict.fromkeys(("Hans", "Hant"), ("Hani",)),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
}
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_CODE = regex.compile(
    r"""
    https?://[!-~]+ | </?[A-Za-z][^<>]*> | \{\w*\} | %[-+#\d$.*]*[hlzjt]*[A-Za-z]
    | (?<![\p{L}-])--?[A-Za-z][A-Za-z-]*                   # an option
    | (?<!\p{Latin})[A-Za-z\d]++(?:[_/\\=@.][A-Za-z\d]+)+  # a path, an address or a variable
    """,
    regex.VERBOSE,
)


class LanguageFilter:
    def __init__(self, identifier: Identifier, langs: Sequence[str]) -> None:
        self._identifier, self._langs = identifier, langs
        known = {language_among(code, [lang]) for lang in langs for code in identifier.langs}
        self._known = known.intersection(langs)
        for lang in langs:
            if lang not in self._known:
                log.warning(
                    f"{identifier.name} does not know '{lang}', so that side is not checked"
                )

    def wrong_languages(self, sides: Sequence[list[str]]) -> list[list[str]]:
        """For each line, the languages whose side is in another one. Mostly there are none."""
        doubts = [self._doubts(texts, lang) for texts, lang in zip(sides, self._langs, strict=True)]
        lines = zip(zip(*sides, strict=True), zip(*doubts, strict=True), strict=True)
        return [self._judged(texts, doubted) if any(doubted) else [] for texts, doubted in lines]

    def _doubts(self, texts: list[str], lang: str) -> list[bool]:
        if lang not in self._known:
            return [False] * len(texts)
        guesses = self._identifier.likeliest(texts)
        return [
            not are_alike(guess, lang) or _has_stray_ideographs(text, lang)
            for text, guess in zip(texts, guesses, strict=True)
        ]

    def _judged(self, texts: Sequence[str], doubted: Sequence[bool]) -> list[str]:
        words = _telling_words(texts)
        sides = zip(self._langs, texts, words, doubted, strict=True)
        wrong = [
            lang
            for lang, text, telling, is_doubted in sides
            if is_doubted and self._is_foreign(text, telling, lang)
        ]
        if len(wrong) < 2 and len(self._known) == 2 and self._are_swapped(words):
            return list(self._langs)
        return wrong

    def _is_foreign(self, text: str, words: list[str], lang: str) -> bool:
        """Both the whole text and its telling words must say so."""
        if not words or _is_told_by_script(words, lang):
            return False
        length = _length(words)
        if _length([word for word in words if _has_stray_ideographs(word, lang)]) > length / 2:
            return True
        if not _has_letters_of(lang, text) and (length > 1 or not words[0].isascii()):
            # Another script is plain to see in any length, but for a loan such as "OK".
            length = math.inf
        return all(self._speaks_against(each, lang, length) for each in (" ".join(words), text))

    def _speaks_against(self, text: str, lang: str, length: float) -> bool:
        probabilities = self._identifier.probabilities(text)
        likeliest = max(probabilities, key=probabilities.__getitem__, default=lang)
        if _has_letters_of(lang, text) and not _has_letters_of(likeliest, text):
            # The identifier is lost, as when it names Tamil or Armenian for plain English.
            return False
        expected = _probability_of(lang, probabilities)
        close = distant = 0.0
        for code, probability in probabilities.items():
            if _are_close(code, lang):
                close = max(close, probability)
            else:
                distant = max(distant, probability)
        if close > expected * math.exp(CLOSE_MARGIN + CLOSE_SHORTNESS / length):
            return True
        return distant > max(expected, close) * math.exp(MARGIN + SHORTNESS / length)

    def _are_swapped(self, words: Sequence[list[str]]) -> bool:
        """Two sides that each look like the other's language say more than either alone."""
        first, second = self._langs
        if not all(words) or _are_close(first, second) or _are_close(second, first):
            return False
        for telling, lang, other in zip(words, (first, second), (second, first), strict=True):
            probabilities = self._identifier.probabilities(" ".join(telling))
            expected = _probability_of(lang, probabilities)
            if _probability_of(other, probabilities) <= expected * math.exp(MARGIN):
                return False
        return True


def _telling_words(texts: Sequence[str]) -> list[list[str]]:
    """Each side's words in lower case, but for code, and for names and terms that both sides have.

    A side that has no others is an untranslated copy, and so is judged by them all.
    """
    sides = [runs_of_letters(_CODE.sub(" ", text).lower()) for text in texts]
    if len(sides) == 1 or runs_of_letters(texts[0]) == runs_of_letters(texts[1]):
        return sides
    shared = set(sides[0]) & set(sides[1])
    return [[word for word in words if word not in shared] for words in sides]


def _length(words: list[str]) -> float:
    return sum(len(word) / 2 if HAN_OR_KANA.match(word) else 1 for word in words)


def _has_stray_ideographs(text: str, lang: str) -> bool:
    """Identifiers take some Chinese for English, or for Finnish."""
    if text.isascii() or script(lang) in _SCRIPTS_WITH_HAN:
        return False
    return bool(HAN_OR_KANA.search(text))


def _is_told_by_script(words: list[str], lang: str) -> bool:
    """Chinese is Han without kana, and Japanese has kana. Identifiers do far worse on both."""
    ideographic = [word for word in words if HAN_OR_KANA.match(word)]
    # Technical text has many Latin names and terms.
    if _length(ideographic) < _length(words) / 4:
        return False
    if _KANA.search("".join(ideographic)):
        return script(lang) == "Jpan"
    return is_chinese(lang)


def _probability_of(lang: str, probabilities: dict[str, float]) -> float:
    alike = sum(value for code, value in probabilities.items() if are_alike(code, lang))
    return max(alike, LEAST_PROBABILITY)


@cache
def _are_close(code: str, lang: str) -> bool:
    return are_alike(code, lang) or standard(code) in _CLOSE.get(standard(lang), "").split()


def _has_letters_of(lang: str, text: str) -> bool:
    return bool(_letters_of(script(lang)).search(text))


@cache
def _letters_of(script_code: str) -> regex.Pattern[str]:
    names = _SCRIPTS_WITH_HAN.get(script_code, (script_code,))
    try:
        return regex.compile("|".join(rf"\p{{Script={name}}}" for name in names))
    except regex.error:
        # Unicode lacks such scripts as Fraktur, which any letter may then belong to.
        return regex.compile(r"\p{L}")
