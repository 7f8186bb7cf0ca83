"""Small operations on one line of text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import xxhash

# Other tools take these for the end of a line or of a field.
_SEPARATORS = re.compile(r"[\0\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff]")
WRITTEN_WITHOUT_SPACES = {"zh", "ja"}

Item = TypeVar("Item")


def one_line(text: str) -> str:
    return (text if text.isprintable() else _SEPARATORS.sub(" ", text)).strip()


def fingerprint(text: str) -> int:
    """Hash a sentence, ignoring case, spacing and punctuation. 0 if nothing is left."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Bytes are dropped many times faster than a pattern matches, and mostly nothing else is left.
    letters = folded.encode().translate(None, _ASCII_MARKS)
    if not letters.isascii() and not (rest := letters.decode()).isalnum():
        letters = _NOT_ALPHANUMERIC.sub("", rest).encode()
    return xxhash.xxh3_64_intdigest(letters) if letters else 0


def exact_hash(texts: Iterable[str]) -> int:
    return xxhash.xxh3_64_intdigest("\t".join(texts).encode())


def count_words(text: str, lang: str) -> int:
    if lang in WRITTEN_WITHOUT_SPACES:
        return (len(text) + 1) // 2
    return len(text.split())


def written_length(text: str) -> int:
    """In characters, of which a Chinese or Japanese one says about as much as three letters."""
    return len(text) if text.isascii() else len(text) + 2 * len(_IDEOGRAPH.findall(text))


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
