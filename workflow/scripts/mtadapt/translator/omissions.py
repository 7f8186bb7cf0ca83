"""Telling from the two texts that a translation has left out part of its source."""

import regex

from mtadapt.languages import script
from mtadapt.words import written_length

_AFTER_A_STOP = r"""[\s"'*\p{Pe}\p{Pi}\p{Pf}]*$"""
_FINAL_STOP = regex.compile(rf"(?r)\p{{Sentence_Terminal}}{_AFTER_A_STOP}")
# A translation may close a sentence otherwise: a Greek question ends in a semicolon.
_FINAL_MARK = regex.compile(rf"(?r)[\p{{Sentence_Terminal}}…;:\u037e]{_AFTER_A_STOP}")
_SCRIPTS_WITHOUT_STOPS = ("Thai", "Laoo", "Tibt")
# Each of these says about as much as two letters.
_SYLLABLE = regex.compile(r"[\p{Hangul}\p{Ethiopic}]")
# In characters. Shorter sources vary too much to be judged.
_LEAST_FOR_LENGTH, _LEAST_FOR_A_STOP = 50, 100
_LEAST_SHARE = 0.5
# Only letters with a case, as other scripts may write a sentence without spaces.
_WORD, _ONE_WORD = regex.compile(r"\p{Cased}{3,}"), regex.compile(r"\p{Cased}+\p{P}*")
_MANY_WORDS = 4
# Names are copied rightly.
_COMMON_WORD = regex.compile(r"\b\p{Ll}{3,}\b")
_LEAST_WORDS, _LEAST_SHARE_COPIED = 5, 0.8


def is_cut_short(source: str, translation: str, target_lang: str) -> bool:
    """Whether the translation is under half as long as its source, or stops in mid-sentence."""
    length = length_of(source)
    is_judged = length >= _LEAST_FOR_LENGTH or _is_one_word_for_many(source, translation)
    if is_judged and length_of(translation) < _LEAST_SHARE * length:
        return True
    if length < _LEAST_FOR_A_STOP or script(target_lang) in _SCRIPTS_WITHOUT_STOPS:
        return False
    return bool(_FINAL_STOP.match(source)) and not _FINAL_MARK.match(translation)


def _is_one_word_for_many(source: str, translation: str) -> bool:
    is_one_word = bool(_ONE_WORD.fullmatch(translation.strip()))
    return is_one_word and len(_WORD.findall(source)) >= _MANY_WORDS


def is_copied(source: str, translation: str) -> bool:
    """Whether the source was left in its language, as befalls a fragment of a sentence."""
    words = set(_COMMON_WORD.findall(source))
    copied = words.intersection(_COMMON_WORD.findall(translation))
    return len(words) >= _LEAST_WORDS and len(copied) >= _LEAST_SHARE_COPIED * len(words)


def length_of(text: str) -> int:
    """Count the characters, weighing those that stand for a syllable or a word."""
    return written_length(text) + len(_SYLLABLE.findall(text))
