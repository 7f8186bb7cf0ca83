"""Telling that a language model has declined to translate."""

import re

from mtadapt.languages import standard

# By language: how a model declines, and what it then says that it will not do.
_REFUSALS = {
    "en": (
        r"\bI(?:['’]m| am) (?:sorry|unable|not able)|\bI (?:apologi[sz]e|cannot|can['’]t|won['’]t)"
        r"|\bas an AI\b",
        r"translat|assist|help (?:you )?with|comply|fulfil|request|language model|provide",
    ),
    "fr": (r"\bje (?:suis désolée?|ne (?:peux|suis) pas)|en tant qu['’]IA", r"tradu|aider|demande"),
    "de": (r"tut mir leid|\bich kann .{0,60}\bnicht\b|\bals KI\b", r"übersetz|helfen|anfrage"),
    "es": (r"\blo siento|\bno puedo\b|\bcomo IA\b", r"tradu|ayudar|solicitud"),
    "zh": (r"我(?:无法|不能)|作为.{0,4}(?:AI|人工智能)", r"翻译|帮助|协助|请求"),
}


def language_of_refusal(source: str, answer: str) -> str | None:
    """Return the language in which the answer declines. None if it does not, or the source does."""
    if any(re.search(declining, source, re.IGNORECASE) for declining, _ in _REFUSALS.values()):
        return None
    for lang, patterns in _REFUSALS.items():
        if all(re.search(pattern, answer, re.IGNORECASE) for pattern in patterns):
            return lang
    return None


def is_surely_a_refusal(source: str, answer: str, target_lang: str) -> bool:
    """In the target's language, it might translate a source whose refusals are not listed."""
    return language_of_refusal(source, answer) not in (None, standard(target_lang))
