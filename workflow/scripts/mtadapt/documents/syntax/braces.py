"""Fields in braces: Python's, C#'s, Rust's, Perl's, Java's and those of template languages."""

from collections.abc import Iterator

import regex

from mtadapt.documents.syntax.printf import names_a_count
from mtadapt.documents.syntax.scanning import A_BREAK, Claim, Scan, escape
from mtadapt.translator.markup.placeholders import Placeholder

_DOUBLING_FLAGS = ("python-brace-format", "csharp-format", "rust-format", "c++-format")
_JAVA_FLAGS = ("java-format",)

# Three levels, so that an unclosed brace costs no search to the end.
_BALANCED = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_FIELD = regex.compile(rf"[$#]?{_BALANCED}")
_DOUBLED_OR_FIELD = regex.compile(rf"(?P<doubled>\{{\{{|\}}\}})|{_BALANCED}")
_ASIDE = regex.compile(r"\{\p{L}+(?:,? \p{L}+){2}[\p{L} ,.'’]*\}")
_UNNUMBERED = regex.compile(r"\{(?:[:!].*)?\}")
_OF_A_NUMBER = regex.compile(r":[^{}]{0,9}[dn]\}|:[DN]0?\}|, *number")
_QUOTED = regex.compile(r"(?P<doubled>'')|'[{}][^']*+'")
_CHOICE = regex.compile(rf"(?P<head>\{{\d+, *choice *,)(?:[^{{}}]++|{_BALANCED})*+\}}")
_LIMIT = regex.compile(r"(?:^|\|) *-?[\d.∞]{1,20}[#<≤]")


def read(scan: Scan) -> None:
    if scan.declares(*_JAVA_FLAGS):
        scan.escapes["'"] = "''"
        read_quotes(scan)
    scan.claim(claim for found in _CHOICE.finditer(scan.text) for claim in _choice(found))
    if scan.declares(*_DOUBLING_FLAGS):
        scan.escapes |= {"{": "{{", "}": "}}"}
        fields = _DOUBLED_OR_FIELD.finditer(scan.text)
        scan.claim(
            Claim.over(found.span()) if found["doubled"] else _field(found) for found in fields
        )
    else:
        fields = _FIELD.finditer(scan.text)
        scan.claim(_field(found) for found in fields if not _ASIDE.fullmatch(found[0]))


def read_quotes(scan: Scan) -> None:
    """In Java's and ICU's messages, apostrophes quote braces, and a doubled one is text."""
    scan.claim(
        escape(found, "'") if found["doubled"] else Claim.over(found.span())
        for found in _QUOTED.finditer(scan.text)
    )


def _field(found: regex.Match) -> Claim:
    placeholder = Placeholder(
        takes_next_argument=bool(_UNNUMBERED.fullmatch(found[0])),
        is_number=names_a_count(found[0]) or bool(_OF_A_NUMBER.search(found[0])),
        kin=_FIELD,
    )
    return Claim.over(found.span(), placeholder)


def _choice(found: regex.Match) -> Iterator[Claim]:
    """The texts of `{0,choice,0#no files|1#one file}` are translated."""
    start = found.end("head")
    yield Claim(found.start(), start, A_BREAK)
    for limit in _LIMIT.finditer(found.string[start : found.end()]):
        yield Claim(start + limit.start(), start + limit.end(), A_BREAK, {"|": ""})
    yield Claim(found.end() - 1, found.end(), A_BREAK, {"{": "", "}": ""})
