"""Whether a translation has its source's numbers, with their signs and units, and no others."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from mtadapt.metrics.currencies import currency_faults
from mtadapt.metrics.quantities import Quantity, quantities_in
from mtadapt.metrics.resampling import Scored


class _Pairing(NamedTuple):
    pairs: list[tuple[Quantity, Quantity]]
    """A source's number, and the same number in the translation."""
    lost: list[Quantity]
    new: list[Quantity]


def agreement(
    sources: Sequence[str], outputs: Sequence[str], langs: Sequence[str]
) -> dict[str, Scored]:
    """The percentage of numbers, and of doses, that a line and its translation both have.

    One that was changed, dropped or invented counts against it.
    """
    numbers, units = [], []
    for source, output in zip(sources, outputs, strict=True):
        pairs, lost, new = _paired(source, output, langs)
        kept = sum(not _is_turned_round(*pair) for pair in pairs)
        numbers.append((100 * kept, len(pairs) + max(len(lost), len(new))))
        doses = [pair for pair in pairs if any(map(_has_symbol, pair)) or _changes_unit(*pair)]
        unpaired = max(sum(map(_has_symbol, side)) for side in (lost, new))
        kept = sum(not _changes_unit(*pair) for pair in doses)
        units.append((100 * kept, len(doses) + unpaired))
    return {"numbers": Scored(numbers), "units": Scored(units)}


def number_faults(source: str, output: str, langs: Sequence[str]) -> list[str]:
    """In words, each number, sign, unit or currency that was changed, dropped or invented."""
    pairs, lost, new = _paired(source, output, langs)
    faults = [_in_words(before, after) for before, after in zip_longest(lost, new)]
    for before, after in pairs:
        if _is_turned_round(before, after):
            faults.append(
                f"{before.comparison} {before.number} became {after.comparison} {after.number}"
            )
        if _changes_unit(before, after):
            faults.append(f"{before.with_unit} became {after.with_unit}")
    return faults + currency_faults(source, output, langs)


def _paired(source: str, output: str, langs: Sequence[str]) -> _Pairing:
    """Where a number recurs, those that agree in all else are paired first."""
    lost = quantities_in(source, langs[0])
    new = dict(enumerate(quantities_in(output, langs[1])))
    pairs = []
    for likeness in (_unit_and_comparison, _unit_name, lambda _: ""):
        places = defaultdict(list)
        for place, quantity in new.items():
            for value in quantity.values:
                places[value, likeness(quantity)].append(place)
        waiting, lost = lost, []
        for quantity in waiting:
            alike = (p for v in sorted(quantity.values) for p in places[v, likeness(quantity)])
            found = next((place for place in alike if place in new), None)
            if found is None:
                lost.append(quantity)
            else:
                pairs.append((quantity, new.pop(found)))
    return _Pairing(pairs, lost, list(new.values()))


def _unit_name(quantity: Quantity) -> str:
    return quantity.shared_unit.name if quantity.shared_unit else ""


def _unit_and_comparison(quantity: Quantity) -> str:
    return quantity.comparison + _unit_name(quantity)


def _has_symbol(quantity: Quantity) -> bool:
    return bool(quantity.unit and quantity.unit.is_symbol)


def _changes_unit(before: Quantity, after: Quantity) -> bool:
    if _unit_name(before) == _unit_name(after):
        return False
    return bool(before.unit and after.unit) or _has_symbol(before) or _has_symbol(after)


def _is_turned_round(before: Quantity, after: Quantity) -> bool:
    """A comparison that only one side has is mostly in words on the other."""
    return {before.comparison, after.comparison} == {"<", ">"}


def _in_words(before: Quantity | None, after: Quantity | None) -> str:
    if before and after and before.number == after.number:
        return f"{before.number} was copied, but its separator means something else here"
    if before and after:
        return f"{before.number} became {after.number}"
    if before:
        return f"{before.number} was dropped"
    assert after
    return f"{after.number} was invented"
