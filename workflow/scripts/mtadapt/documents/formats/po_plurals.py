"""A catalogue's plural forms: the rule of its language, and the source that each form takes."""

import gettext
import logging
import re
from typing import NamedTuple

from babel.messages.plurals import DEFAULT_PLURAL, PLURALS

from mtadapt.errors import UserError
from mtadapt.languages import in_full, standard
from mtadapt.translator.markup.placeholders import PLACEHOLDER

log = logging.getLogger(__name__)

_HEADER = re.compile(r"nplurals *= *([1-9]) *; *plural *=([^;]+)")
# Unicode gives the Romance languages a form for whole millions, which gettext's catalogues lack.
_FORM_FOR_MILLIONS = "n % 1000000 == 0 ? 1 : 2"
_COUNTS_TRIED = range(1000)


class Forms(NamedTuple):
    total: int
    of_one: int | None
    """The form that takes the singular, unless the language has none."""
    other_counts: list[int]
    """What else that form is for, as 0 in French, and 21 in Russian."""


def header_for(lang: str, name: str) -> str:
    """The value of `Plural-Forms`."""
    rule = PLURALS.get(in_full(lang)) or PLURALS.get(standard(lang))
    if not rule:
        log.warning(f"{name}: no plural rule is known for '{lang}'. Correct its Plural-Forms.")
    count, expression = rule or DEFAULT_PLURAL
    if _FORM_FOR_MILLIONS in expression:
        count, expression = 2, "(n > 1)" if gettext.c2py(expression)(0) == 0 else "(n != 1)"
    return f"nplurals={count}; plural={expression};"


def forms_of(header: str, name: str) -> Forms:
    complaint = UserError(
        f"{name} has no valid plural rule: 'Plural-Forms: {header}'. Correct that line, or remove "
        "it to get the language's usual rule."
    )
    stated = _HEADER.search(header)
    if not stated:
        raise complaint
    try:
        by_count = list(map(gettext.c2py(stated[2].strip()), _COUNTS_TRIED))
    except (ValueError, ZeroDivisionError):
        raise complaint from None
    count = int(stated[1])
    if not set(by_count) <= set(range(count)):
        raise complaint
    other_counts = [n for n in _COUNTS_TRIED if by_count[n] == by_count[1] and n != 1]
    return Forms(count, None if 2 in other_counts else by_count[1], other_counts)


def source_for_one(singular: str, plural: str, forms: Forms) -> str:
    """A form that is not for 1 alone needs the count, which `One file` does not show."""
    if not forms.other_counts or _placeholders(plural) <= _placeholders(singular):
        return singular
    words, plural_words = singular.split(" "), plural.split(" ")
    if len(words) == len(plural_words):
        counted = " ".join(
            theirs if _placeholders(theirs) - _placeholders(singular) else word
            for word, theirs in zip(words, plural_words, strict=True)
        )
        if _placeholders(counted) == _placeholders(plural):
            return counted
    # Programs seldom show such a message for 0, and the plural would be wrong for every 1.
    return singular if forms.other_counts == [0] else plural


def _placeholders(text: str) -> set[str]:
    return {found[0] for found in PLACEHOLDER.finditer(text)}
