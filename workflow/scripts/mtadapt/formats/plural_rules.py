"""gettext's plural rules: that of a language, and the counts that each form is for."""

import gettext
import re

from babel.messages.plurals import PLURALS

from mtadapt.languages import in_full, standard

GERMANIC_RULE = "nplurals=2; plural=(n != 1);"
"""What gettext takes where a catalogue has no rule."""
MILLION = 1_000_000
_RULE = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
# Unicode gives the Romance languages a form for whole millions, which gettext's catalogues lack.
_FORM_FOR_MILLIONS = "n % 1000000 == 0 ? 1 : 2"
_COUNTS_TRIED = (*range(1, 1000), MILLION, 0)


def usual_rule(lang: str) -> str | None:
    """A language's value for `Plural-Forms`."""
    rule = PLURALS.get(in_full(lang)) or PLURALS.get(standard(lang))
    if not rule:
        return None
    total, expression = rule
    if _FORM_FOR_MILLIONS in expression:
        total, expression = 2, "(n > 1)" if gettext.c2py(expression)(0) == 0 else "(n != 1)"
    return f"nplurals={total}; plural={expression};"


def counts_by_form(rule: str) -> list[list[int]] | None:
    """List the counts that each form is for, from 1 upwards and then 0. None if it is no rule.

    The first count names a form in every catalogue of its language, which its position does not.
    A form that no count takes gets one that names no other.
    """
    stated = _RULE.search(rule)
    if not stated:
        return None
    counts: list[list[int]] = [[] for _ in range(int(stated[1]))]
    try:
        form_of = gettext.c2py(stated[2].strip())
        for count in _COUNTS_TRIED:
            form = form_of(count)
            if not 0 <= form < len(counts):
                return None
            counts[form].append(count)
    except (ValueError, ZeroDivisionError):
        return None
    return [taken or [MILLION + 1 + form] for form, taken in enumerate(counts)]


def is_singular(counts: list[int]) -> bool:
    """Whether the form for these counts translates `msgid`, and not `msgid_plural`."""
    return 1 in counts and 2 not in counts
