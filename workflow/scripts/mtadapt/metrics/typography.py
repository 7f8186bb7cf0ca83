"""Telling a change of wording from a change of quotes and apostrophes, which metrics also count."""

from typing import Literal

Role = Literal["mostly typography", "partly hidden by typography"]
# Spaces go round a quote, as French has them inside its own and other languages have none.
_ALIKE = str.maketrans(dict.fromkeys("’‘‚‛ʼ´＇", "'") | dict.fromkeys('"“”„‟«»‹›「」『』＂', ' " '))


def made_alike(line: str) -> str:
    """Give the line with one kind of apostrophe and one kind of quote."""
    return line.translate(_ALIKE)


def alike_name(metric: str) -> str:
    """Name a metric as it is taken on lines that are made alike."""
    return f"{metric}_alike"


def role_of_typography(gain: float, ci: float, gain_alike: float) -> Role | None:
    """Say what typography does to a gain, if it moves it by over half of it and of its interval."""
    if abs(gain - gain_alike) <= max(abs(gain), ci) / 2:
        return None
    if abs(gain - gain_alike) > abs(gain_alike):
        return "mostly typography"
    return "partly hidden by typography"
