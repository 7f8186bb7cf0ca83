"""All that is known of languages: codes, names, regions and scripts, through langcodes."""

from collections.abc import Iterable
from functools import cache

import langcodes

_CHINESE = ("Hans", "Hant", "Hani")
_WITHOUT_SPACES_BETWEEN_SENTENCES = (*_CHINESE, "Jpan")
_CHARACTERS_PER_WORD = {
    **dict.fromkeys(_WITHOUT_SPACES_BETWEEN_SENTENCES, 2),
    **dict.fromkeys(("Thai", "Laoo", "Khmr", "Mymr", "Tibt"), 5),
}
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
"""A character of those scripts, for the `regex` module."""
# In langcodes' measure, Norwegian is 1 from Bokmål, Indonesian 10 from Malay, Slovak 20 from Czech.
_SAME, _ALIKE = 1, 10


@cache
def standard(code: str) -> str:
    """`zho`, `cmn` and `ZH_tw` are all `zh`. What is no code stays as it is, in lower case."""
    code = code.strip().lower()
    try:
        return langcodes.Language.get(code).prefer_macrolanguage().language or code
    except ValueError:
        return code


def is_code(text: str) -> bool:
    """Of a language that has two letters. Nearly any three letters are some language's."""
    return len(standard(text)) == 2 and langcodes.tag_is_valid(text.strip())


def named(name: str) -> str | None:
    """The language that has this name, in any language."""
    words = name.split()
    found = _found(" ".join(words))
    # langcodes also takes a name that other words follow, as in `French fries`.
    is_prefix = len(words) > 1 and found == _found(" ".join(words[:-1]))
    return None if is_prefix or not found else standard(found)


def among(code: str, wanted: Iterable[str]) -> str | None:
    """The one of `wanted` that is the same language."""
    return _among(code, tuple(wanted))


@cache
def are_alike(other: str, lang: str) -> bool:
    """Whether text in `lang` is easily taken for `other`, as Malay is for Indonesian."""
    return _distance(other, lang) <= _ALIKE


@cache
def script(lang: str) -> str:
    return langcodes.Language.get(lang).maximize().script or "Latn"


def is_chinese(lang: str) -> bool:
    return script(lang) in _CHINESE


def characters_per_word(lang: str) -> int | None:
    """Roughly, for a language that puts no spaces between its words. None for any other."""
    return _CHARACTERS_PER_WORD.get(script(lang))


def space_between_sentences(lang: str) -> str:
    return "" if script(lang) in _WITHOUT_SPACES_BETWEEN_SENTENCES else " "


def _found(name: str) -> str | None:
    try:
        return str(langcodes.find(name))
    except LookupError:
        return None


@cache
def _among(code: str, wanted: tuple[str, ...]) -> str | None:
    nearest = min(wanted, key=lambda lang: _distance(code, lang), default=None)
    return nearest if nearest and _distance(code, nearest) <= _SAME else None


def _distance(first: str, second: str) -> int:
    """Whatever their scripts and regions."""
    try:
        return langcodes.tag_distance(f"{standard(first)}-Latn-001", f"{standard(second)}-Latn-001")
    except ValueError:
        return 0 if first == second else 100
