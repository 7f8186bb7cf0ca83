"""Reading SubRip subtitles back."""

import re
from collections import Counter
from collections.abc import Iterator

from mtadapt.documents.checks.files import Breach, Part, Versions, changed_parts, lines

_POSITION = re.compile(r"\{\\[^{}]*\}")
_STYLE = re.compile(r"<(/?)([A-Za-z]++)[^<>]*+>")


def breaches(versions: Versions) -> Iterator[Breach]:
    return changed_parts(_parts(versions.before), _parts(versions.after))


def _parts(content: bytes) -> list[Part]:
    """A cue runs from its times to the next cue's, so its last paragraph is the next's number."""
    rows = [row.strip() for row in content.decode(errors="replace").split("\n")]
    starts = [number for number, row in enumerate(rows) if "-->" in row]
    parts = []
    for start, end in zip([0, *starts], [*starts, len(rows)], strict=True):
        times, *under = rows[start:end] or [""]
        text, *others = "\n".join(["", *under]).split("\n\n")
        codes = sorted(_POSITION.findall(text)), _unpaired_styles(text)
        parts.append(Part((times, bool(text.strip()), codes, others), lines(start + 1, end)))
    return parts


def _unpaired_styles(text: str) -> dict[str, int]:
    """A pair may move to the next cue, with its words."""
    depths = Counter[str]()
    for closes, name in _STYLE.findall(text):
        depths[name.lower()] += -1 if closes else 1
    return {name: depth for name, depth in depths.items() if depth}
