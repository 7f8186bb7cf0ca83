"""Turning bytes into text: in UTF-8 or a stated encoding, with LF line ends, or not at all."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from mtadapt.errors import UserError
from mtadapt.formats import limits

# What `surrogateescape` makes of a wrong byte, and the zeros of UTF-16 that is read as UTF-8
_UNDECODED = re.compile(r"[\x00\udc80-\udcff]")
_ADVICE = "Or set the corpus's `encoding:` key, for instance to cp1252 or utf-16."


def decoded(content: bytes, name: object) -> str:
    """Give a whole UTF-8 file's text, with any byte-order mark, so that it is written back."""
    text = content.decode(errors="surrogateescape")
    _require_decoded(text, name)
    return text


def require_lines(text: str, name: object) -> None:
    """Refuse a text that cannot be taken line by line."""
    _require_decoded(text, name)
    require_line_feeds(text.strip(), name)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > limits.MOST_CHARACTERS:
            raise limits.too_long(name, number)


def require_line_feeds(text: str, name: object) -> None:
    if "\n" not in text and "\r" in text.strip():
        raise UserError(f"{name} ends its lines with CR alone. Save it with LF or CRLF.")


def pieces_of(stream: IO[bytes], name: object, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Stream a corpus's numbered lines with their ends. An over-long one comes in pieces."""
    text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="\n")
    number = 1
    try:
        for piece in iter(partial(text.readline, limits.MOST_CHARACTERS + 1), ""):
            if _UNDECODED.search(piece):
                raise UnicodeError
            # Files joined with `cat` have a byte-order mark at the start of each part.
            yield number, piece.removeprefix("\ufeff")
            number += piece[-1] == "\n"
    except UnicodeError:
        raise UserError(_wrong_encoding(name, number, encoding), _ADVICE) from None


def _require_decoded(text: str, name: object) -> None:
    if wrong := _UNDECODED.search(text):
        raise UserError(_wrong_encoding(name, text.count("\n", 0, wrong.start()) + 1))


def _wrong_encoding(name: object, line: int, encoding: str | None = None) -> str:
    return f"{name}, line {line}: this is not {encoding or 'UTF-8'} text. Save it as UTF-8."
