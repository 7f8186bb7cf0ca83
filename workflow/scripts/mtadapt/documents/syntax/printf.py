"""Directives that start with a percent sign: printf's and its kin's, strftime's and Qt's."""

import regex

from mtadapt.documents.syntax.scanning import Claim, Scan
from mtadapt.translator.markup.placeholders import Placeholder

_FLAGS = [
    f"{language}-format"
    for language in (
        *("c", "objc", "python", "php", "perl", "ruby", "java-printf", "javascript", "lua", "awk"),
        *("tcl", "go", "d", "elisp", "librep", "boost", "object-pascal", "gcc-internal"),
    )
]
_QT_FLAGS = ("qt-format", "qt-plural-format", "kde-format", "kde-kuit-format", "ycp-format")
_DENIALS = [f"no-{flag}" for flag in _FLAGS]
_ESCAPES = {"%": "%%"}

# `%%s` is a directive of a message that is formatted twice.
_PERCENT = r"%%(?:s(?![a-z]))?"
_ARGUMENT = r"(?P<argument>\d{1,3}\$|\([^()%]{1,80}\)|<(?!PRI)\w{1,80}>|\[\d{1,3}\])?"
_SIZE = r"(?:\*(?:\d{1,3}\$)?|\d{1,9})"
_MODIFIERS = rf"{_SIZE}?(?:\.{_SIZE}?)?(?:hh|ll|I64|[hlzjtLq])?"
_MACRO = r"<PRI(?P<type>[diouxX])\w{1,12}>"
_DECLARED = regex.compile(
    rf"{_PERCENT}|%\d{{1,2}}%(?![%a-z])|%\{{\w{{1,80}}\}}"
    rf"|%{_ARGUMENT}[-+ #0']{{0,6}}{_MODIFIERS}(?:{_MACRO}|(?P<type>[A-Za-z@]))|%[<>']"
)
# Where nothing is declared, a sign after a number is a percentage, and `%change` is a word.
_SIGN = r"%(?<!(?<!%L?\d?)\d%)"
_CONVERSION = r"(?P<type>[s@]|[diouxefgcpmr](?![a-z]{3})|[A-Za-z](?![A-Za-z]))"
_CLEAR = regex.compile(
    rf"{_PERCENT}|{_SIGN}(?:"
    r"(?P<argument>[A-Za-z_]\w{2,40}%(?![%\w])|\{\w{1,80}\})"
    rf"|{_ARGUMENT}[-+#0'_^]{{0,6}}{_MODIFIERS}(?:{_MACRO}|[EO]?{_CONVERSION})"
    r"|(?<!\d\s%) (?P<type>d)(?![\w'’])"
    r"|(?P<qt>L?\d\d?(?!\d)))"
)
_OF_QT = regex.compile(r"%(?P<qt>L?(?:\d\d?|(?P<type>n)))")
_OF_TIMES_ONLY = set("aAbBCDhHIjklMPRSTUVwWyYzZ")
_COUNT_NAME = regex.compile(r"(?<![a-z])(?:n|num|number|count|total)(?![a-z])", regex.IGNORECASE)


def read(scan: Scan) -> None:
    if scan.declares(*_QT_FLAGS):
        scan.claim(_claim(found, _OF_QT, {}) for found in _OF_QT.finditer(scan.text))
    if scan.declares(*_FLAGS):
        scan.escapes |= _ESCAPES
        scan.claim(_claim(found, _CLEAR, {}) for found in _DECLARED.finditer(scan.text))
        return
    directives = list(_CLEAR.finditer(scan.text))
    # A date's fields may come in any order. So may what help text says about `%s`.
    is_time = any(found["type"] in _OF_TIMES_ONLY for found in directives)
    if is_time or scan.declares(*_DENIALS, *_QT_FLAGS):
        scan.claim(Claim.over(found.span(), Placeholder()) for found in directives)
    else:
        scan.claim(_claim(found, _CLEAR, _escapes(found)) for found in directives)


def names_a_count(placeholder: str) -> bool:
    return bool(_COUNT_NAME.search(placeholder))


def _escapes(found: regex.Match) -> dict[str, str]:
    return _ESCAPES if found[0] == "%%" or found["type"] not in (None, "n") else {}


def _claim(found: regex.Match, kin: regex.Pattern, escapes: dict[str, str]) -> Claim:
    groups = found.groupdict()
    conversion, argument = groups["type"], groups.get("argument")
    placeholder = Placeholder(
        takes_next_argument=conversion not in (None, "m", "n") and not argument,
        is_number=conversion in ("d", "i", "u", "n") or names_a_count(argument or ""),
        kin=kin,
    )
    return Claim.over(found.span(), placeholder, escapes)
