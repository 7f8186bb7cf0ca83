"""Small operations on one line of text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import xxhash

from mtadapt.words import folded

# Other tools take these for the end of a line or of a field.
_SEPARATORS = re.compile(r"[\0\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# Arabic and Hebrew vowel points, variation selectors, and the dot that folding leaves of an İ
_OPTIONAL_SIGNS = re.compile(r"[\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f\u0307]")
_ASCII_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_BEFORE_A_DIGIT = re.compile(r"[.,:/<>≤≥±−‐–-]=?(?= *\d)")
# Capitals, which folded text lacks. A decimal point and a decimal comma are one.
_BETWEEN_DIGITS = {".": "P", ",": "P", ":": "C", "/": "S", **dict.fromkeys("-−‐–", "D")}
_COMPARISONS = {"<": "L", ">": "G", "≤": "LE", "<=": "LE", "≥": "GE", ">=": "GE", "±": "M"}

Item = TypeVar("Item")


def one_line(text: str) -> str:
    return (text if text.isprintable() else _SEPARATORS.sub(" ", text)).strip()


def fingerprint(text: str) -> int:
    """Hash a sentence's `letters_of`. 0 if it has none."""
    return _hash(letters_of(text))


def letters_of(text: str) -> bytes:
    """A sentence without case, spacing or any punctuation that is no part of a number."""
    return _letters(_BEFORE_A_DIGIT.sub(_as_a_letter, folded(text)), _signs_of_letters)


def first_fingerprint(text: str) -> int:
    """As the first release stored it, which took `2,5 mg` for `25 mg` and ignored vowel signs."""
    return _hash(_letters(folded(text), ""))


def _as_a_letter(mark: re.Match[str]) -> str:
    before, after = mark.string[max(mark.start() - 3, 0) : mark.start()], mark.string[mark.end()]
    letter = _BETWEEN_DIGITS.get(mark[0], "")
    is_minus = letter == "D" and before[-1:] in " ([=" and after != " "
    if is_minus or before.rstrip()[-1:].isdigit():
        return letter or _COMPARISONS.get(mark[0], "")
    return _COMPARISONS.get(mark[0], "")


def _signs_of_letters(others: re.Match[str]) -> str:
    """Vowel signs and tone marks are no punctuation."""
    signs = _OPTIONAL_SIGNS.sub("", others[0])
    return "".join(sign for sign in signs if unicodedata.category(sign).startswith("M"))


def _letters(text: str, for_others: str | Callable[[re.Match[str]], str]) -> bytes:
    # Bytes are dropped many times faster than a pattern matches, and mostly nothing else is left.
    letters = text.encode().translate(None, _ASCII_MARKS)
    if letters.isascii():
        return letters
    rest = letters.decode()
    return letters if rest.isalnum() else _NOT_ALPHANUMERIC.sub(for_others, rest).encode()


def _hash(letters: bytes) -> int:
    return xxhash.xxh3_64_intdigest(letters) if letters else 0


def exact_hash(texts: Iterable[str]) -> int:
    return xxhash.xxh3_64_intdigest("\t".join(texts).encode())


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
