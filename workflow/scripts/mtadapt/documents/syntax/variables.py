"""Variables with a sign before their name: `$name`, `:name`, `@NAME@`, and Weblate's `[X6X]`."""

import regex

from mtadapt.documents.syntax.printf import names_a_count
from mtadapt.documents.syntax.scanning import Claim, Scan
from mtadapt.translator.markup.placeholders import Placeholder

_OF_THE_SHELL = regex.compile(r"\$[A-Za-z_][A-Za-z0-9_]*+")
_CLEAR = regex.compile(
    # Neither `US$5` nor `$US5` is a variable.
    r"\$(?<!\w\$)(?![A-Z]{1,3}\d|US\b)(?:[A-Za-z_][A-Za-z0-9_]++\$?|\([\w -]{1,80}\))"
    r"|:(?<![^\s(\[\"'“‘«>]:)[a-z_][A-Za-z0-9_]++(?![^\W_])(?::(?!\S))?"
    r"|@(?<!\w@)[A-Z][A-Z_]{1,40}@"
    r"|\[X\d{1,9}X\]"
)


def read(scan: Scan) -> None:
    for pattern in (_OF_THE_SHELL, _CLEAR) if scan.declares("sh-format") else (_CLEAR,):
        kin = pattern if pattern is _OF_THE_SHELL else None
        scan.claim(
            Claim.over(found.span(), Placeholder(is_number=names_a_count(found[0]), kin=kin))
            for found in pattern.finditer(scan.text)
        )
