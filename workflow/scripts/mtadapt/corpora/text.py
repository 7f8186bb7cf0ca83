"""Small operations on one line of text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import xxhash

# Other tools take these for the end of a line or of a field.
_SEPARATORS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
WRITTEN_WITHOUT_SPACES = {"zh", "ja"}

Item = TypeVar("Item")


def one_line(text: str) -> str:
    return _SEPARATORS.sub(" ", text).strip()


def fingerprint(text: str) -> int:
    """Hash a sentence, ignoring case, spacing and punctuation. 0 if nothing is left."""
    letters = _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", text).casefold())
    return xxhash.xxh3_64_intdigest(letters.encode()) if letters else 0


def count_words(text: str, lang: str) -> int:
    if lang in WRITTEN_WITHOUT_SPACES:
        return (len(text) + 1) // 2
    return len(text.split())


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
