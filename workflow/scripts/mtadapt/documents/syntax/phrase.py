"""Phrase's tags, which its files hold as text: `{1>a pair<1}`, and `{2}` alone."""

import regex

from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.scanning import Claim, Scan
from mtadapt.translator.markup.inline import Code, Role

_END = regex.compile(r"\{(?P<opens>[\w^]{1,8})>|<(?P<closes>[\w^]{1,8})\}")
_ALONE = regex.compile(r"\{(?:\d{1,4}|j)\}")
_ON_THE_LINE = set("biu")


def read(scan: Scan) -> None:
    ends = list(_END.finditer(scan.text))
    paired = {end["opens"] for end in ends} & {end["closes"] for end in ends}
    scan.claim(
        Claim.over(end.span(), _code(end))
        for end in ends
        if (end["opens"] or end["closes"]) in paired or scan.declares(names.PHRASE)
    )
    if scan.declares(names.PHRASE):
        scan.claim_all(_ALONE, Code(Role.UNTOLD, may_be_raised=True))


def _code(end: regex.Match) -> Code:
    if name := end["opens"]:
        return Code(Role.OPENS, name=f"{{{name}", may_be_raised=not set(name) <= _ON_THE_LINE)
    return Code(Role.CLOSES, name=f"{{{end['closes']}")
