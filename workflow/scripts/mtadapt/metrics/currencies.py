"""Whether a translation's sums of money are in its source's currencies."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import product
from os.path import commonprefix

import regex
from babel.numbers import get_currency_name

from mtadapt.metrics.units import locale_of

# Not the $ of `%1$s`.
_SIGN = regex.compile(r"(?<=\d\s?\p{L}{0,3})\p{Sc}(?!\p{Latin})|\p{Sc}(?=\s?\d)")
# What the names of a sign's two currencies share is a language's word for it, such as "dollar".
_CODES = {"$": ("USD", "CAD"), "£": ("GBP", "EGP"), "€": ("EUR", "EUR")}
_SHORTEST_STEM, _LONGEST_STEM = 3, 5


def currency_faults(source: str, output: str, langs: Sequence[str]) -> list[str]:
    """A sign may become a word or a code, and one sign may serve several sums."""
    before, after = (Counter(_SIGN.findall(text)) for text in (source, output))
    lost = [sign for sign in before - after if not _is_named(sign, output, langs[1])]
    new = [sign for sign in after - before if not _is_named(sign, source, langs[0])]
    if lost and new:
        return [f"{lost[0]} became {new[0]}"]
    dropped = (sign for sign in lost if sign not in output and _word(sign, langs[1]))
    invented = (sign for sign in new if sign not in source and _word(sign, langs[0]))
    return [*(f"{s} was dropped" for s in dropped), *(f"{s} was invented" for s in invented)]


def _is_named(sign: str, text: str, lang: str) -> bool:
    word = _word(sign, lang)
    return any(code in text for code in _CODES.get(sign, ())) or bool(word and word in text.lower())


@cache
def _word(sign: str, lang: str) -> str:
    """Its stem, or nothing where that is not known."""
    locale = locale_of(lang)
    if not locale or sign not in _CODES:
        return ""
    singular, plural = (
        regex.findall(r"\w+", get_currency_name(code, count, locale).lower())
        for code, count in zip(_CODES[sign], (1, 2), strict=True)
    )
    stem = max(map(commonprefix, product(singular, plural)), key=len)
    return stem[:_LONGEST_STEM] if len(stem) >= _SHORTEST_STEM else ""
