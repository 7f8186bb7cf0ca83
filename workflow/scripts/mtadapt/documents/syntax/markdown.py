"""Inline Markdown in a message. markdown-it gives no positions within a line."""

import regex

from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.scanning import MASKS, Scan

_FLAGS = (names.MARKDOWN, "md-text")
_CODE = regex.compile(r"(?<![\w`])(?:```[^`]++```|``(?:[^`]|`(?!`))++``|`[^`]++`)(?!`)")
# GNU programs quote `like this', and some newspapers ``like this''.
_CLEAR_CODE = regex.compile(r"(?<![\w`])(?:```[^`]++```|`(?!\s)[^`\n]++(?<![\s(])`)(?![\w`])")
_ESCAPE = regex.compile(r"\\[!-/:-@\[-`{-~]")
_LABEL = r"(?:[^\[\]]++|\[[^\[\]]*+\])++"
_ADDRESS = r"(?:[^\s()\[]++|\([^\s()]*+\))++"
_TITLE = r"""(?: "[^"\[]*+")?"""
_LINK = regex.compile(
    rf"(?P<opens>!?\[){_LABEL}(?P<closes>\](?:\({_ADDRESS}{_TITLE}\)|\[[^\[\]]++\]))"
)
_CLEAR_LINK = regex.compile(
    rf"(?P<opens>!?\[){_LABEL}(?P<closes>\]\((?=[^\s()\[]*?(?:[/#{MASKS}]|\.[a-z]))"
    rf"{_ADDRESS}{_TITLE}\))"
)
_FOOTNOTE = regex.compile(r"\[\^[\w-]{1,40}\]")


def _emphasis(sign: str, times: int, start: str) -> regex.Pattern:
    run = f"[{sign}]{{{times}}}"
    return regex.compile(
        rf"(?<![\w{sign}])(?P<opens>{run})(?={start})[^{sign}]++(?<!\s)(?P<closes>{run})"
        rf"(?![\w{sign}])"
    )


# Single signs come first and last, as either kind may hold the other.
_EMPHASES = [_emphasis(sign, times, r"\S") for times in (1, 2, 3, 1) for sign in "*_~"]
_CLEAR_EMPHASES = [_emphasis("*", times, rf"[\p{{L}}{MASKS}]") for times in (1, 2, 3, 1)]


def read(scan: Scan) -> None:
    if not scan.declares(*_FLAGS):
        scan.claim_all(_CLEAR_CODE)
        scan.claim_pairs(_CLEAR_LINK, "link")
        return
    for pattern in (_CODE, _ESCAPE, _FOOTNOTE):
        scan.claim_all(pattern)
    # The second time, for a picture within a link.
    scan.claim_pairs(_LINK, "link")
    scan.claim_pairs(_LINK, "inner link")
    scan.escapes |= {sign: f"\\{sign}" for sign in "*`[]"}


def read_emphasis(scan: Scan) -> None:
    """reStructuredText has the same, with asterisks."""
    if "*" in scan.text or scan.declares(*_FLAGS):
        for number, pattern in enumerate(_EMPHASES if scan.declares(*_FLAGS) else _CLEAR_EMPHASES):
            scan.claim_pairs(pattern, f"emphasis {number}")
