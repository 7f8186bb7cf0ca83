"""Reading the numbers of a text, with their signs and units, as its language writes them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from mtadapt.languages import UNSPACED
from mtadapt.metrics.units import Unit, locale_of, units_of

_MINUS = "[-−–‐]"
_NUMBER = re.compile(
    # A fraction may lack its zero, as in `.5 mg` and `P<.001`.
    r"(?P<digits>(?:(?:\d{1,3}(?: \d{3}(?!\d))+|\d+)|(?<![^\s(\[=<>≤≥±~−–-])(?=\.\d)"
    r"|(?<=[=<>≤≥])(?=,\d))(?:[.,'’]\d+)*)"
    rf"(?:\^(?P<power>{_MINUS}?\d+))?"
)
# Not the hyphen of COVID-19, nor the dash of 5 -10.
_SIGN = regex.compile(rf"(?:(?<=^|[\s(\[=<>≤≥±~≈:;,/])(?<![\d%] ?){_MINUS}|(?<![\d%] ?)− )$")
# These may be a minus, and may as well be something else.
_PERHAPS_A_SIGN = regex.compile(
    rf"(?i)(?:(?:{UNSPACED}|[\d%] ){_MINUS} ?"
    r"|\b(?:minus|negative|moins|menos|meno|минус) |零下|负)$"
)
_COMPARISON = re.compile(rf"(?:([<≤⩽])|[>≥⩾])=? ?{_MINUS}?$")
_RAISED = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹⁻₀-₉])")
_BEFORE_A_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
# India writes 1,00,000.
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])(?:\d\d\1)*\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_LEADING_ZEROS = re.compile(r"^0+(?=\d)")
_LOOKED_BACK = 12
# Numbers that are no further apart share a unit, as in `5 to 10 mg`.
_MOST_BETWEEN = len(" contre ")


class Quantity(NamedTuple):
    number: str
    """As it is written, with its sign."""
    values: frozenset[str]
    """What it may mean, in a form that is the same in every language."""
    unit: Unit | None
    with_unit: str
    comparison: str
    """`<` or `>`, if one stands before it."""
    shared_unit: Unit | None = None
    """Its unit, or else that of the next number of its range or list."""


def quantities_in(text: str, lang: str) -> list[Quantity]:
    decimal, _ = _separators(lang)
    marked = _BEFORE_A_FRACTION.sub(" ", _RAISED.sub("^", text)).replace("+/-", "±")
    plain = unicodedata.normalize("NFKC", marked).translate(str.maketrans("٫٬٪", f"{decimal}'%"))
    quantities: list[Quantity] = []
    next_start = len(plain)
    for start, end, quantity in reversed(list(_located(plain, lang))):
        shared = quantity.unit
        if not shared and quantities and next_start - end <= _MOST_BETWEEN:
            shared = quantities[-1].shared_unit
        quantities.append(quantity._replace(shared_unit=shared))
        next_start = start
    return quantities[::-1]


def _located(text: str, lang: str) -> Iterator[tuple[int, int, Quantity]]:
    end = 0
    for found in _NUMBER.finditer(text):
        # The 100 of `7 p. 100` belongs to a unit.
        if found.start() < end:
            continue
        before = text[max(found.start() - _LOOKED_BACK, 0) : found.start()]
        unit, end = units_of(lang).at(text, found.end())
        if re.search(r"[$£€¥] ?$", before):
            # As in £5m.
            unit, end = None, found.end()
        elif not unit and re.search(r"(?:(?<![\d ])%|(?<!\d) %|百分之)$", before):
            unit = Unit("%", False)
        sign = "-" if _SIGN.search(before) else ""
        signs = {sign, "-"} if _PERHAPS_A_SIGN.search(before) else {sign}
        power = "^" + re.sub(_MINUS, "-", found["power"]) if found["power"] else ""
        values = (s + value + power for s in signs for value in _values(found["digits"], lang))
        compared = _COMPARISON.search(before)
        comparison = ("<" if compared[1] else ">") if compared else ""
        with_unit = sign + text[found.start() : end]
        quantity = Quantity(sign + found[0], frozenset(values), unit, with_unit, comparison)
        yield found.start(), end, quantity


def _values(number: str, lang: str) -> list[str]:
    """`1,000.5` and `1 000,5` are the same number, and so are 06, 6 and ٦."""
    digits = "".join(str(unicodedata.decimal(sign, sign)) for sign in number)
    is_spaced = " " in digits
    digits = re.sub(r"[ '’](?=\d{3}(?!\d))", "", digits)
    as_decimal = _LEADING_ZEROS.sub("", f"0{digits}").replace(",", ".")
    grouped = _IN_THOUSANDS.fullmatch(digits)
    if not grouped or is_spaced:
        return [as_decimal]
    as_thousands = digits.replace(grouped[1], "").replace(",", ".")
    # Only a single mark before three digits can be either, as in 1,250.
    if as_decimal.count(".") > 1:
        return [as_thousands]
    decimal, group = _separators(lang)
    if grouped[1] == group:
        return [as_thousands]
    if grouped[1] == decimal and locale_of(lang):
        return [as_decimal]
    return [as_decimal, as_thousands]


@cache
def _separators(lang: str) -> tuple[str, str]:
    """Before decimals, and between thousands."""
    locale = locale_of(lang)
    return (get_decimal_symbol(locale), get_group_symbol(locale)) if locale else (".", "")
