"""A catalogue's plural forms: the rule of its language, and the source that each form takes."""

import logging

from mtadapt.documents.syntax.parsing import placeholders_in
from mtadapt.errors import UserError
from mtadapt.formats.plural_rules import GERMANIC_RULE, counts_by_form, is_singular, usual_rule
from mtadapt.formats.po import Catalogue

log = logging.getLogger(__name__)


def rule_of(catalogue: Catalogue, lang: str, name: str) -> str:
    """Give a catalogue's rule, or the usual one. A template's is a blank, or the source's."""
    stated = catalogue.metadata.get("Plural-Forms", "")
    is_translated = any(any(entry.translations) for entry in catalogue.messages)
    is_template = not catalogue.metadata.get("Language") and not is_translated
    if stated and "EXPRESSION" not in stated and not is_template:
        return stated
    rule = usual_rule(lang)
    if not rule:
        log.warning(f"{name}: no plural rule is known for '{lang}'. Correct its Plural-Forms.")
    return rule or GERMANIC_RULE


def forms_of(rule: str, name: str) -> list[list[int]]:
    """The counts that each form is for."""
    forms = counts_by_form(rule)
    if not forms:
        raise UserError(
            f"{name} has no valid plural rule: 'Plural-Forms: {rule}'. Correct that line, or "
            "remove it to get the language's usual rule."
        )
    return forms


def source_for(counts: list[int], singular: str, plural: str, syntax: frozenset[str]) -> str:
    """A form that is not for 1 alone needs the count, which `One file` does not show."""
    if not is_singular(counts):
        return plural

    def placeholders(text: str) -> set[str]:
        return set(placeholders_in(text, syntax))

    if counts == [1] or placeholders(plural) <= placeholders(singular):
        return singular
    words, plural_words = singular.split(" "), plural.split(" ")
    if len(words) == len(plural_words):
        counted = " ".join(
            theirs if placeholders(theirs) - placeholders(singular) else word
            for word, theirs in zip(words, plural_words, strict=True)
        )
        if placeholders(counted) == placeholders(plural):
            return counted
    # Programs seldom show such a message for 0, and the plural would be wrong for every 1.
    return singular if counts == [1, 0] else plural
