"""All that is known of languages: codes, names, regions and scripts, through langcodes.

A config joins a script or a region to its language with `_`, as in `zh_TW` and `sr_Latn`, because
`-` parts the two languages of a direction. A code that names neither means the language's usual
script, in any region: `zh` is Simplified Chinese, and `fr` takes in `fr-CA`.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

import langcodes

_CHINESE = ("Hans", "Hant", "Hani")
_WITHOUT_SPACES_BETWEEN_SENTENCES = (*_CHINESE, "Jpan")
_RIGHT_TO_LEFT = ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg")
_CHARACTERS_PER_WORD = {
    **dict.fromkeys(_WITHOUT_SPACES_BETWEEN_SENTENCES, 2),
    **dict.fromkeys(("Thai", "Laoo", "Khmr", "Mymr", "Tibt"), 5),
}
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
"""A character of those scripts, for the `regex` module."""
# In langcodes' measure, Norwegian is 1 from Bokmål, Indonesian 10 from Malay, Slovak 20 from Czech.
_SAME, _ALIKE = 1, 10
# How gettext and older Microsoft tools name a script
_SCRIPT_NAMES = {"latin": "Latn", "cyrillic": "Cyrl", "chs": "Hans", "cht": "Hant"}
_SCRIPT_NAME = re.compile(rf"[-_@]({'|'.join(_SCRIPT_NAMES)})$")
_SCRIPT_ALIASES = {"Hang": "Kore", "Aran": "Arab"}
_NO_REGION = ("XX", "ZZ", "001")

Difference = Literal["language", "script", "region"]


@cache
def standard(code: str) -> str:
    """`zho`, `cmn` and `ZH_tw` are all `zh`. What is no code stays as it is, in lower case."""
    parsed = _parsed(code)
    return parsed.language if parsed and parsed.language else code.strip().lower()


def in_full(code: str) -> str:
    """As a config would write it, with any script and region: `zho-tw` is `zh_TW`."""
    parsed = _parsed(code)
    subtags = [parsed.script, parsed.territory] if parsed else []
    return "_".join([standard(code), *filter(None, subtags)])


def bare(lang: str) -> str:
    """A config's code without its script and region, for tools that know only languages."""
    return lang.partition("_")[0]


def as_tag(lang: str) -> str:
    """A config's code as XML, HTML and HTTP write it: `zh_TW` is `zh-TW`."""
    return lang.replace("_", "-")


def name_in_english(lang: str) -> str:
    """As a prompt names a language: `French`, `Chinese (Taiwan)`."""
    parsed = _parsed(lang)
    return parsed.display_name() if parsed else lang


def spellings(lang: str) -> list[str]:
    """What `{lang}` may stand for in a file's name."""
    return list(dict.fromkeys([lang, as_tag(lang), lang.lower(), as_tag(lang).lower()]))


def is_code(text: str) -> bool:
    """Of a language that has two letters. Nearly any three letters are some language's."""
    return len(standard(text)) == 2 and langcodes.tag_is_valid(text.strip())


def has_known_subtags(lang: str) -> bool:
    """Whether the script and the region that a config's code names exist."""
    return langcodes.tag_is_valid("und" + lang.removeprefix(bare(lang)))


def named(name: str, qualifier: str = "") -> str | None:
    """The code of the language that has this name, in any language.

    `qualifier` may name a script or a region, as in the brackets of `French (Canada)`.
    """
    words = name.split()
    found = _found(" ".join(words))
    # langcodes also takes a name that other words follow, as in `French fries`.
    is_prefix = len(words) > 1 and found == _found(" ".join(words[:-1]))
    if is_prefix or not found:
        return None
    if difference(qualifier, found) != "language":
        return in_full(qualifier)
    subtag = _found(qualifier, "script") or _found(qualifier, "territory") or ""
    return in_full(found + subtag.removeprefix("und"))


@cache
def difference(code: str, lang: str) -> Difference | None:
    """What keeps text that is labelled `code` from counting as `lang`, if anything does."""
    if _distance(code, lang) > _SAME:
        return "language"
    if script(code) != script(lang):
        return "script"
    regions = {region(code), region(lang)} - {None}
    return "region" if len(regions) > 1 else None


def among(code: str, wanted: Iterable[str]) -> str | None:
    """The nearest of `wanted` that has the same language and script, and no other region."""
    return _among(code, tuple(wanted))


def language_among(code: str, wanted: Iterable[str]) -> str | None:
    """The one of `wanted` that is the same language, whatever its script and region."""
    return _language_among(code, tuple(wanted))


def remoteness(code: str, lang: str) -> tuple[int, bool]:
    """Orders the codes that count as `lang`: for `fr_CA`, `fr-CA` comes before `fr`."""
    return _distance(code, lang), region(code) != region(lang)


@cache
def are_alike(other: str, lang: str) -> bool:
    """Whether text in `lang` is easily taken for `other`, as Malay is for Indonesian."""
    return _distance(other, lang) <= _ALIKE


@cache
def script(lang: str) -> str:
    """The script that the code names, or else the usual one of its language and region."""
    parsed = _parsed(lang)
    found = parsed.maximize().script if parsed else None
    return _SCRIPT_ALIASES.get(found or "", found or "Latn")


def region(lang: str) -> str | None:
    """Only one that the code names."""
    parsed = _parsed(lang)
    return parsed.territory if parsed and parsed.territory not in _NO_REGION else None


def is_chinese(lang: str) -> bool:
    return script(lang) in _CHINESE


def is_right_to_left(lang: str) -> bool:
    return script(lang) in _RIGHT_TO_LEFT


def characters_per_word(lang: str) -> int | None:
    """Roughly, for a language that puts no spaces between its words. None for any other."""
    return _CHARACTERS_PER_WORD.get(script(lang))


def space_between_sentences(lang: str) -> str:
    return "" if script(lang) in _WITHOUT_SPACES_BETWEEN_SENTENCES else " "


@cache
def _parsed(code: str) -> langcodes.Language | None:
    """It may also be a locale's name, such as `sr_RS.UTF-8@latin`."""
    code = code.strip().lower()
    script_name = _SCRIPT_NAME.search(code)
    tag = re.split("[.@]", _SCRIPT_NAME.sub("", code))[0]
    try:
        parsed = langcodes.Language.get(tag).prefer_macrolanguage()
    except ValueError:
        return None
    return parsed.update_dict({"script": _SCRIPT_NAMES[script_name[1]]}) if script_name else parsed


def _found(name: str, kind: str = "language") -> str | None:
    try:
        return str(langcodes.find_name(kind, name)) if name else None
    except LookupError:
        return None


@cache
def _among(code: str, wanted: tuple[str, ...]) -> str | None:
    fitting = [lang for lang in wanted if not difference(code, lang)]
    return min(fitting, key=lambda lang: remoteness(code, lang), default=None)


@cache
def _language_among(code: str, wanted: tuple[str, ...]) -> str | None:
    nearest = min(wanted, key=lambda lang: _distance(code, lang), default=None)
    return nearest if nearest and _distance(code, nearest) <= _SAME else None


def _distance(first: str, second: str) -> int:
    """Whatever their scripts and regions."""
    try:
        return langcodes.tag_distance(f"{standard(first)}-Latn-001", f"{standard(second)}-Latn-001")
    except ValueError:
        return 0 if first == second else 100
