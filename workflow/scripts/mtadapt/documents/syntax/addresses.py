"""Addresses of pages and of people, and the names of files."""

import regex

from mtadapt.documents.syntax.scanning import BREAK, TAG, WORD, Scan

_CHARACTER = rf"[^\s<>\"()“”«»，。；、）{TAG}{BREAK}]"
_REST = rf"(?:{_CHARACTER}|\({_CHARACTER}{{0,200}}+\))*(?<![.,;:!?\]'’*_])"
_GENERAL_DOMAINS = "com|org|net|int|gov|edu|info|io|eu"
_EXTENSIONS = "txt|md|rst|html?|pdf|xml|json|ya?ml|toml|ini|conf|csv|log|exe|dll|zip|png|jpe?g|svg"
_NAME = rf"[\w{WORD}*-]"
_ADDRESS = regex.compile(
    rf"(?<![a-zA-Z0-9+.-])(?:[a-z][a-z0-9+]{{1,15}}://|www\.|mailto:)(?=[\w/\[{WORD}]){_REST}"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+"
    # A host, a file or a setting. Neither `mg.kg` nor a full stop without its space makes one.
    r"|(?<![\w.-])(?:"
    rf"(?:[A-Za-z0-9][\w-]{{0,62}}\.){{1,8}}(?:{_GENERAL_DOMAINS}|{_EXTENSIONS})(?:\.[a-z]{{2}})?"
    r"|(?<!\d )[a-z][a-z0-9_-]{2,62}(?:\.[a-z][A-Za-z0-9_-]{1,62}){1,8}"
    r"|[a-z]{1,2}\.[a-z]{2}(?=/\w{4})"
    rf")(?![\w-])(?::\d{{2,5}})?(?:/{_REST})?"
    # A path, which `and/or` and `5 /min` are not.
    rf"|(?<![^\s(\[\"'“‘«=])(?:(?:~|\.\.?|(?=/\.?{_NAME}++[/.]{_NAME}))(?<!\d )/|[A-Z]:\\|\*\.)"
    rf"(?=[\w.{WORD}]){_REST}"
    rf"|(?<![\w./-])(?:[\w-]{{1,62}}/){{1,8}}[\w-]{{1,62}}\.(?:{_EXTENSIONS}|py|js|[ch])\b"
)


def read(scan: Scan) -> None:
    scan.claim_all(_ADDRESS)
