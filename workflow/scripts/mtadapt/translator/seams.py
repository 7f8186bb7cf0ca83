"""Joining the translations of a sentence's parts, of which a model may have made sentences."""

import regex

from mtadapt.languages import space_between_sentences, standard
from mtadapt.translator.cutting import CLOSING_QUOTES

_STOP = regex.compile(r"\p{Sentence_Terminal}")
_CAPITALISED = regex.compile(r"\p{Lu}\p{Ll}*\b")
_WITH_CAPITALS_FOR_NOUNS = ("de", "lb")
_FULL_WIDTH = str.maketrans(",;:", "，；：")


def joined_at_seams(sources: list[str], translations: list[str], lang: str) -> str:
    """Where the source's sentence goes on, the translation gets no stop and no capital."""
    space = space_between_sentences(lang)
    text = translations[0]
    for before, source, translation in zip(sources, sources[1:], translations[1:], strict=False):
        last = before.rstrip(CLOSING_QUOTES)[-1:]
        following = translation
        if not _STOP.match(last):
            text = _without_final_stop(text, last, is_spaced=bool(space))
            following = _without_capital(translation, source, lang)
        text = f"{text}{space}{following}".strip()
    return text


def _without_final_stop(text: str, last: str, is_spaced: bool) -> str:
    """`last` is the source's last character, which takes the stop's place if it is a pause."""
    if not text.endswith((".", "。")):
        return text
    pause = {"，": ",", "、": ",", "；": ";", "：": ":"}.get(last, last)
    if pause not in (",", ";", ":"):
        return text[:-1]
    return text[:-1] + (pause if is_spaced else pause.translate(_FULL_WIDTH))


def _without_capital(translation: str, source: str, lang: str) -> str:
    """But for a word that may be a name, or a German noun."""
    found = _CAPITALISED.match(translation)
    if not found or not source[:1].islower() or standard(lang) in _WITH_CAPITALS_FOR_NOUNS:
        return translation
    is_name = found[0] == "I" or regex.search(rf"\b{found[0]}\b", source)
    return translation if is_name else translation[0].lower() + translation[1:]
