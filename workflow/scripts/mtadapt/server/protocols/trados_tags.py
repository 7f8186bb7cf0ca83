"""The words that OPUS-CAT's plug-in sends in place of Trados's tags, as HTML and back."""

import re
from html import escape, unescape

_WORDS = {"<b": "TAGPAIRSTART", "</": "TAGPAIREND", "<i": "PLACEHOLDER"}
MARK = re.compile(f" ({'|'.join(_WORDS.values())}) ")
"""The plug-in adds both spaces."""
_TAG = re.compile(r'(<b id="\d+">|</b>|<img id="\d+">)')


def as_html(segment: str) -> str:
    parts = MARK.split(segment)
    for position, part in enumerate(parts):
        if position % 2 == 0:
            parts[position] = escape(part, quote=False)
        elif part == "TAGPAIREND":
            parts[position] = "</b>"
        else:
            parts[position] = f'<{"b" if part == "TAGPAIRSTART" else "img"} id="{position}">'
    return "".join(parts)


def from_html(translation: str, source: str) -> str:
    """The plug-in gives the first word of a kind the first tag of that kind, and so on.

    So tags that have changed places would come back as each other. They go to the end instead,
    where a translator sees that they are still to be placed.
    """
    parts, tags = _TAG.split(translation), _TAG.findall(source)
    if _by_kind(parts[1::2]) != _by_kind(tags):
        parts = ["".join(parts[::2]), *(part for tag in tags for part in (tag, ""))]
    segment = unescape(parts[0])
    for tag, after in zip(parts[1::2], map(unescape, parts[2::2]), strict=True):
        # The plug-in finds only whole words, and takes back no space outside a pair.
        segment += f"{_space_at(segment[-1:])}{_WORDS[tag[:2]]}{_space_at(after[:1])}{after}"
    return segment


def _by_kind(tags: list[str]) -> list[str]:
    return sorted(tags, key=lambda tag: tag[:2])


def _space_at(character: str) -> str:
    return " " if re.match(r"\w", character) else ""
