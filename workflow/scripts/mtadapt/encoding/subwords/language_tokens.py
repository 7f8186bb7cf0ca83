"""Choosing among a multilingual model's language tokens, such as `fra_Latn` and `>>fra<<`."""

import re
from collections.abc import Iterable, Mapping

import langcodes
from langcodes.data_dicts import MACROLANGUAGES

from mtadapt.languages import as_tag, bare, region, script

# Each pattern's groups make a language tag. mBART's regions, as in fr_XX, say nothing.
MARIAN_TOKEN = r">>([a-z]{2,3})(?:_([A-Za-z]{2}|[A-Z][a-z]{3}))?<<"
M2M_TOKEN = r"__([a-z]{2,3})__|([a-z]{3})_([A-Z][a-z]{3})"
MBART_TOKEN = r"([a-z]{2})_[A-Z]{2}"
T5_TOKEN = r"<2([a-z]{2,3})(?:_([A-Za-z]{2}|[A-Z][a-z]{3}))?>"
ANY_TOKEN = "|".join((MARIAN_TOKEN, M2M_TOKEN, MBART_TOKEN, T5_TOKEN))
TOKENS_REVISION = 2
"""In an imported tokeniser's manifest. Without it, the stored tokens may be the wrong ones."""

# In langcodes' measure, Norwegian is 1 from Bokmål, and Bosnian 8 from Croatian.
_FARTHEST_MATCH = 4
# NLLB has one variety each of Pashto, Quechua and Fula, and M2M-100 shortens Northern Sotho.
_ALSO_WRITTEN = {"pus": "pbt", "que": "quy", "ful": "fuv", "nso": "ns"}
# Without a script, these codes still mean one of their two.
_IN_TWO_SCRIPTS = ("zh", "sr")


def tags_of(tokens: Iterable[str], pattern: str) -> dict[str, str]:
    """The language tag of each token that has this pattern."""
    found = filter(None, map(re.compile(pattern).fullmatch, tokens))
    return {match[0]: "-".join(filter(None, match.groups())) for match in found}


def token_for(lang: str, tags: Mapping[str, str]) -> str | None:
    """The token with the language's code comes first, and then one that means the same."""
    namesakes = [token for token, tag in tags.items() if has_code_of(tag, lang)]
    in_script = [token for token in namesakes if script(tags[token]) == script(lang)]
    if in_script:
        return min(in_script, key=lambda token: _remoteness(tags[token], lang))
    if tag := closest(lang, tags.values()):
        return next(token for token in tags if tags[token] == tag)
    if lang != bare(lang) or lang in _IN_TWO_SCRIPTS:
        return None
    return next(iter(namesakes), None)


def closest(lang: str, tags: Iterable[str]) -> str | None:
    valid = list(filter(langcodes.tag_is_valid, tags))
    return langcodes.closest_supported_match(as_tag(lang), valid, _FARTHEST_MATCH)


def has_code_of(tag: str, lang: str) -> bool:
    """langcodes' own measure would take Twi for Akan, which has a token too."""
    return _code(tag) in (_code(lang), _ALSO_WRITTEN.get(_code(lang)))


def is_variety_of(tag: str, lang: str) -> bool:
    """As Mandarin is of Chinese, and Croatian of Serbo-Croatian."""
    wider = MACROLANGUAGES.get(langcodes.Language.get(tag).language or "")
    return wider is not None and _code(wider) == _code(lang)


def _remoteness(tag: str, lang: str) -> tuple[int, bool]:
    return langcodes.tag_distance(as_tag(lang), tag), region(tag) != region(lang)


def _code(tag: str) -> str:
    """The three letters of its language."""
    language = langcodes.Language.get(tag, normalize=False)
    try:
        return language.to_alpha3()
    except LookupError:
        return language.language or tag
