"""Words of a program: options, names such as `max_size`, escapes, shortcuts and answers."""

import regex

from mtadapt.documents.syntax.scanning import BREAK, TAG, WORD, Scan

_VALUE = rf"[^\s\"'`“”‘’«»()\[\]{TAG}{BREAK}]*(?<![.,;:!?])"
_MODIFIER = r"(?:(?:Ctrl|Alt|Cmd)[+-]|(?:Control|Shift|Meta|Super)\+)"
_IDENTIFIER = regex.compile(
    rf"(?<![\w-])--(?:\[no-\])?[a-z][\w{WORD}-]*+(?:\[={_VALUE}\]|={_VALUE})?"
    r"|\\[a-zA-Z]++"
    rf"|\b(?:_*+[A-Za-z][A-Za-z0-9]*+(?:_++[A-Za-z0-9]++)++|_++[A-Za-z]\w*+)_*+(?:\(\)|={_VALUE})?"
    r"|\b[A-Za-z]\w*+\(\)"
    rf"|\b{_MODIFIER}{{1,4}}\w++"
    rf"|[\[(][yY](?:[/,][\w?{WORD}]{{1,3}}){{1,12}}[\])]"
)
_SHORT_OPTION = regex.compile(r"(?<![^\s(\[\"'“‘/])-(?:[A-Za-z]|[a-z]++[A-Z]\w*+)(?![\w'’-])")
# As in `HLA-A and -B`.
_SUFFIX = regex.compile(r"\w-\w\b")


def read(scan: Scan) -> None:
    scan.claim_all(_IDENTIFIER)
    if not _SUFFIX.search(scan.text):
        scan.claim_all(_SHORT_OPTION)
