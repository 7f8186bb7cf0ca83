"""Whether a translation has its source's numbers, and numbers with units, and no others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from mtadapt.metrics.resampling import Scored

_UNITS = (
    "% ‰ °C °F kg g mg μg ng pg l dl ml μl mol mmol μmol nmol km m cm mm μm nm ms min "
    "mmHg Pa kPa Hz kHz MHz GHz Gy mGy kcal kJ V kV W kW MW kWh dB ppm"
)
_NUMBER = r"(?:\d{1,3}(?: \d{3}(?!\d))+|\d+)(?:[.,'’]\d+)*"
_QUANTITY = re.compile(
    rf"({_NUMBER})(?:[ -]?({'|'.join(_UNITS.split())})(?![a-zà-ž'’]))?", re.IGNORECASE
)
# India writes 1,00,000.
_BEFORE_THOUSANDS = re.compile(r"[ .,'’](?=\d{3}(?!\d))|,(?=(?:\d\d,)+\d{3}(?!\d))")
# As in 2,500,75, where one mark stands for thousands and for decimals.
_GARBLED = re.compile(r"([.,])\d{3}\1(\d\d?|\d{4,})$")
_LEADING_ZEROS = re.compile(r"^0+(?=\d)")
_ARABIC_MARKS = str.maketrans("٫٬٪", ".,%")


def agreement(sources: Sequence[str], outputs: Sequence[str]) -> dict[str, Scored]:
    """The percentage of numbers, and of doses, that a line and its translation both have.

    One that was changed, dropped or invented counts against it.
    """
    statistics: dict[str, list[tuple[int, int]]] = {"numbers": [], "units": []}
    for source, output in zip(sources, outputs, strict=True):
        found = _quantities(output)
        for kind, own in _quantities(source).items():
            kept = (own & found[kind]).total()
            statistics[kind].append((100 * kept, max(own.total(), found[kind].total())))
    return {kind: Scored(lines) for kind, lines in statistics.items()}


def number_faults(source: str, output: str) -> list[str]:
    """In words, each number or unit that the output changed, dropped or invented."""
    wanted, found = _quantities(source), _quantities(output)
    lost, new = wanted["numbers"] - found["numbers"], found["numbers"] - wanted["numbers"]
    faults = _in_words(list(lost.elements()), list(new.elements()))
    for dose in (wanted["units"] - found["units"]).elements():
        if (number := dose.split()[0]) not in lost:
            others = (own for own in found["units"] - wanted["units"] if own.split()[0] == number)
            faults += _in_words([dose], [next(others, number)])
    return faults


def _in_words(lost: list[str], new: list[str]) -> list[str]:
    return [
        f"{before} became {after}"
        if before and after
        else f"{before} was dropped"
        if before
        else f"{after} was invented"
        for before, after in zip_longest(lost, new)
    ]


def _quantities(text: str) -> dict[str, Counter[str]]:
    plain = unicodedata.normalize("NFKC", text).translate(_ARABIC_MARKS)
    found = [(_value(number), unit.lower()) for number, unit in _QUANTITY.findall(plain)]
    return {
        "numbers": Counter(number for number, _ in found),
        "units": Counter(f"{number} {unit}" for number, unit in found if unit),
    }


def _value(number: str) -> str:
    """1,000.5 and 1 000,5 are the same number, and so are 06, 6 and ٦."""
    digits = "".join(str(unicodedata.decimal(sign, sign)) for sign in number)
    if _GARBLED.search(digits):
        return digits
    return _BEFORE_THOUSANDS.sub("", _LEADING_ZEROS.sub("", digits)).replace(",", ".")
