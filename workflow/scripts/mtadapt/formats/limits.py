"""Limits on input, far above what real corpora need."""

from pathlib import Path

from mtadapt.errors import UserError

MOST_CHARACTERS = 1_000_000
MOST_BYTES_TO_TRANSLATE = 200_000_000
"""By one call of `mtadapt translate`, which holds them in memory."""
MOST_CORRECTIONS, MOST_BYTES_TO_LEARN, MOST_LINES_TO_LEARN = 20_000, 20_000_000, 300_000
"""In one file or request. Training takes in more text sooner."""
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


def too_much_to_learn(name: object, limit: str) -> UserError:
    return UserError(
        f"{name} has over {limit}, which is too much to learn from at once. Give it as a memory, "
        "or train on it as a corpus."
    )


def require_few_corrections(name: object, count: int) -> None:
    if count > MOST_CORRECTIONS:
        raise too_much_to_learn(name, f"{MOST_CORRECTIONS:,} translations")


def too_long(name: object, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: the text is longer than {MOST_CHARACTERS:,} characters. "
        "Break it up, or check the file's format and its line ends."
    )
