"""What a word is.

`words_and_numbers` is the definition for new code. Each of the others serves one job, and says why
it differs. To change one that a stage uses, raise that stage's `version`.
"""

import re
import unicodedata

import regex

from mtadapt.languages import UNSPACED, characters_per_word

# Chinese characters, and Japanese ones, which start with the kana
_HAN, _KANA = r"\u3400-\u9fff", r"\u3040-\u33ff"
_IDEOGRAPHS = _KANA + _HAN
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")
# Not \W, which would cut words at the vowel signs of Indian scripts.
_NO_PART_OF_A_WORD = r"\s!-/:-@\[-^`{-~¡«»¿।\u2000-\u206f\u3000-\u303f"
_WORD_OR_NUMBER = re.compile(
    rf"[{_IDEOGRAPHS}]|(?:[^{_NO_PART_OF_A_WORD}{_IDEOGRAPHS}]+|(?<=\d)[.,](?=\d))+"
)
_OF_A_POOL = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")
_OF_A_LANGUAGE_MODEL = re.compile(rf"[^\W{_IDEOGRAPHS}]+|\w")
_OF_PROSE = re.compile(rf"[{_IDEOGRAPHS}]{{2}}|[^\W\d_]{{2,}}")
# By script, without the symbols that lie among them
_HAN_OR_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
HAN_OR_KANA = regex.compile(f"[{_HAN_OR_KANA}]")
_RUN_OF_LETTERS = regex.compile(
    rf"[{_HAN_OR_KANA}]+|(?:[^\P{{L}}{_HAN_OR_KANA}]|[\p{{M}}'’](?<=\w.))+"
)

WORD_OR_MARK = regex.compile(rf"{UNSPACED}\p{{M}}*|(?:(?!{UNSPACED})\w)+|\S")
"""For finding a glossary's terms, in which punctuation counts, and which may be in any script."""
WORD_NUMBER_OR_MARK = regex.compile(
    rf"{UNSPACED}\p{{M}}*|\d+(?:[.,]\d+)*|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])+(?:['’](?=\w))?|\S"
)
"""For placing tags, which may part `2` from `mg`, but not `2` from `.5`, or `l` from `'`."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words_and_numbers(text: str) -> list[str]:
    """Without case or punctuation. A Chinese or Japanese character counts as a word."""
    return _WORD_OR_NUMBER.findall(folded(text))


def words_of_a_pool(text: str) -> list[str]:
    """For `retrieve`, whose stored corpora took `2.5` as two words, and a run of kana as one."""
    return _OF_A_POOL.findall(text.casefold())


def words_of_a_language_model(text: str) -> list[str]:
    """For `rank`, whose stored models took `2.5` as two words."""
    return _OF_A_LANGUAGE_MODEL.findall(text.casefold())


def words_of_prose(text: str) -> list[str]:
    """For `select.prose`, where numbers and single letters tell of a table or a formula."""
    return _OF_PROSE.findall(text)


def runs_of_letters(text: str) -> list[str]:
    """For `clean`, whose language identifier needs a run of ideographs whole."""
    return list(_RUN_OF_LETTERS.findall(text))


def count_words(text: str, lang: str) -> int:
    """By spaces, or else by length, which is quick enough for every line of a corpus."""
    if per_word := characters_per_word(lang):
        return -(-len(text) // per_word)
    return len(text.split())


def written_length(text: str) -> int:
    """In characters, of which a Chinese or Japanese one says about as much as three letters."""
    return len(text) if text.isascii() else len(text) + 2 * len(_IDEOGRAPH.findall(text))
