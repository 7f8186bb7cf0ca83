"""Signs at a message's end that a model drops, such as the ellipsis of `Save As…`."""

from dataclasses import dataclass

import regex

from mtadapt.documents.syntax.scanning import Claim, Scan
from mtadapt.translator.markup.inline import Code, Pieces, Role

# After a label, and not after a sentence that trails off.
_ELLIPSIS = regex.compile(
    r"(?:\.\.\.|…|&hellip;)(?= *+(?:\r?\n|\Z))(?<=(?:^|\n)[^\n.]{1,60}(?:\.\.\.|…|&hellip;))"
)


@dataclass(frozen=True, eq=False)
class Ending(Code):
    role: Role = Role.POINT


def read(scan: Scan) -> None:
    claim(scan, _ELLIPSIS)


def claim(scan: Scan, pattern: regex.Pattern) -> None:
    claims = [Claim.over(found.span(), Ending()) for found in pattern.finditer(scan.source)]
    if claims:
        scan.claim(claims)
        scan.finishes.append(_without_stops)


def _without_stops(pieces: Pieces) -> Pieces:
    """The model saw no ending, and may have written one."""
    return [
        piece.rstrip(".…。") if isinstance(piece, str) and isinstance(after, Ending) else piece
        for piece, after in zip(pieces, [*pieces[1:], ""], strict=False)
    ]
