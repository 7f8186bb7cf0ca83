"""Limits on input, far above what real corpora need."""

from pathlib import Path

from mtadapt.errors import UserError

MOST_CHARACTERS = 1_000_000
MOST_BYTES_TO_TRANSLATE = 200_000_000
"""By one call of `mtadapt translate`, which holds them in memory."""
MOST_DEPTH = 256
"""Of JSON. libxml2 holds XML to the same."""
MOST_EXPANSION = 100
EXPANSION_ALLOWED_ANYWAY = 64_000_000


def most_bytes_from(packed: Path) -> int:
    return MOST_EXPANSION * packed.stat().st_size + EXPANSION_ALLOWED_ANYWAY


def expands_too_far(name: object) -> UserError:
    return UserError(
        f"{name} expands to over {MOST_EXPANSION} times its size, which no real text does. "
        "If you trust it, unpack it yourself."
    )


def too_long(name: object, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: the text is longer than {MOST_CHARACTERS:,} characters. "
        "Break it up, or check the file's format and its line ends."
    )
