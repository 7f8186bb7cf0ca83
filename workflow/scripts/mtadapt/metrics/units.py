"""The units of measure that can follow a number, as each language writes them."""

import unicodedata
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError
from babel.units import format_unit

from mtadapt.languages import UNSPACED, in_full, standard

# Each entry is one unit's symbols, and then any name that Unicode's locale data has it under.
# TB is no symbol here, as it is often tuberculosis.
_UNITS = (
    *("%:percent", "‰:permille", "°C:celsius", "°F:fahrenheit", "ppm:"),
    *("kg:kilogram", "g:gram", "mg:milligram", "μg mcg ug:microgram", "ng:", "pg:"),
    *("l L:liter", "dl:deciliter", "cl:centiliter", "ml cc:milliliter", "μl ul:"),
    *("mol:", "mmol:", "μmol umol:", "nmol:", "pmol:", "mEq:", "IU UI IE:", "mIU mUI:"),
    *("km:kilometer", "m:meter", "cm:centimeter", "mm:millimeter", "μm:micrometer"),
    *("nm:nanometer", "ms:millisecond", "min:minute", "mmHg:", "Pa:", "kPa:kilopascal"),
    *("Hz:hertz", "kHz:kilohertz", "MHz:megahertz", "GHz:gigahertz", "dB:"),
    *("Gy:", "cGy:", "mGy:", "Sv:", "mSv:", "Bq:", "kBq:", "MBq:", "GBq:"),
    *("kcal:kilocalorie", "kJ:kilojoule", "V:volt", "mV:", "kV:", "W:watt", "kW:kilowatt"),
    *("MW:megawatt", "kWh:kilowatt-hour"),
    *("kB KiB Ko Kio:kilobyte", "MB MiB Mo Mio:megabyte", "GB GiB Go Gio:gigabyte"),
    *("TiB To Tio:terabyte", ":second", ":hour", ":day", ":week", ":month", ":year"),
    *(":mile", ":foot", ":inch", ":pound", ":ounce"),
)
# These are words too, in another case or language.
_AS_WRITTEN = ("Pa", "IE", "Mo", "Go", "To")
_ONLY_IN_FRENCH = ("Ko", "Mo", "Go", "To", "Kio", "Mio", "Gio", "Tio")
_FURTHER_NAMES = {"fr": {"p. 100": "%", "p. cent": "%", "pourcent": "%", "mn": "min"}}
# One for each plural form of most languages
_COUNTS = (1, 2, 5, 1.5)


class Unit(NamedTuple):
    name: str
    """The same in every language."""
    is_symbol: bool
    """A word is too easily rephrased for its absence from a translation to be a fault."""


class Units:
    def __init__(self, lang: str) -> None:
        self._by_spelling = {
            spelling: Unit(name, False) for spelling, name in _names_in(lang).items()
        }
        patterns = [f"(?i:{regex.escape(spelling)})" for spelling in self._by_spelling]
        for symbols in (entry.partition(":")[0].split() for entry in _UNITS):
            for symbol in symbols:
                if symbol in _ONLY_IN_FRENCH and standard(lang) != "fr":
                    continue
                self._by_spelling[symbol.lower()] = Unit(symbols[0], True)
                has_case = len(symbol) == 1 or symbol in _AS_WRITTEN
                patterns.append(symbol if has_case else f"(?i:{symbol})")
        longest_first = "|".join(sorted(patterns, key=_letters_in, reverse=True))
        word_end = rf"(?:(?<!\p{{L}})|(?<={UNSPACED})|(?={UNSPACED})|(?![\p{{L}}'’]))"
        self._pattern = regex.compile(rf"[ -]?({longest_first}){word_end}")

    def at(self, text: str, offset: int) -> tuple[Unit | None, int]:
        """The unit that starts here, if any, and where it ends."""
        found = self._pattern.match(text, offset)
        if not found:
            return None, offset
        return self._by_spelling.get(found[1].lower()), found.end()


units_of = cache(Units)


@cache
def locale_of(lang: str) -> Locale | None:
    for code in (in_full(lang), standard(lang)):
        try:
            return Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue
    return None


def _names_in(lang: str) -> dict[str, str]:
    """Each unit's name, by the words and abbreviations that the language has for it."""
    names = dict(_FURTHER_NAMES.get(standard(lang), {}))
    locales = [locale_of(lang), locale_of("en_GB") if standard(lang) == "en" else None]
    for symbols, _, known_as in (entry.partition(":") for entry in _UNITS):
        name = symbols.partition(" ")[0] or known_as
        for locale in filter(None, locales if known_as else ()):
            names |= dict.fromkeys(_spellings(known_as, locale), name)
    return names


def _spellings(unit: str, locale: Locale) -> set[str]:
    """But for a single letter of an alphabet, and for `in`, which are more often words."""
    written = {
        format_unit(count, unit, length, locale=locale)
        for count in _COUNTS
        for length in ("long", "short")
    }
    plain = (unicodedata.normalize("NFKC", text).lower().rstrip(".") for text in written)
    found = filter(None, (regex.fullmatch(r"[\d.,٫]+ ?(.+)", text) for text in plain))
    return {match[1] for match in found if not regex.fullmatch(r"[a-z]|in|\d", match[1])}


def _letters_in(pattern: str) -> int:
    return len(pattern.removeprefix("(?i:").removesuffix(")").replace("\\", ""))
