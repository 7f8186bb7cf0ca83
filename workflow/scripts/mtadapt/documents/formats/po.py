"""gettext catalogues. Each message without a translation gets one, marked fuzzy."""

import re
from typing import Any

from mtadapt.corpora.text import one_line
from mtadapt.documents.formats import po_plurals
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Outcome, Translate
from mtadapt.formats.po import catalogue_of
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.markup.placeholders import PRINTF

_WITH_PERCENT = {"c-format", "python-format", "php-format", "perl-format", "objc-format"}
_NOTE, _NOTE_OF_A_MATCH = "Machine translation by mtadapt", "From the translation memory"


def translate(document: Document, translate: Translate) -> bytes:
    lines = document.text().removeprefix("\ufeff").split("\n")
    catalogue = catalogue_of(map(one_line, lines), document.name)
    header = catalogue.metadata
    document.require_language(header.get("X-Source-Language"), 0)
    document.require_language(header.get("Language"), 1)
    due = [entry for entry in catalogue if _is_due(entry)]
    has_plurals = any(entry.msgid_plural for entry in due)
    lang = header.get("Language") or document.langs[1]
    if (has_plurals or "Plural-Forms" in header) and not _has_its_rule(catalogue):
        header["Plural-Forms"] = po_plurals.header_for(lang, document.name)
    header["Language"], header["Content-Type"] = lang, "text/plain; charset=UTF-8"
    forms = po_plurals.forms_of(header["Plural-Forms"], document.name) if has_plurals else None
    sources = [_sources(entry, forms) for entry in due]
    passages = [
        Passage(
            [text],
            f"line {entry.linenum}",
            entry.msgctxt or "",
            syntax=frozenset(entry.flags),
        )
        for entry, texts in zip(due, sources, strict=True)
        for text in texts
    ]
    answers = iter(translate(passages))
    for entry, texts in zip(due, sources, strict=True):
        _fill(entry, {text: next(answers) for text in texts}, forms)
    return str(catalogue).encode()


def _has_its_rule(catalogue: Any) -> bool:
    """A template's rule is a blank to fill in, or else that of the source language."""
    header = catalogue.metadata
    is_template = not header.get("Language") and not any(map(_has_translation, catalogue))
    rule = header.get("Plural-Forms", "")
    return bool(rule) and "EXPRESSION" not in rule and not is_template


def _sources(entry: Any, forms: po_plurals.Forms | None) -> list[str]:
    if not entry.msgid_plural or not forms:
        return [entry.msgid]
    if forms.of_one is None:
        return [entry.msgid_plural]
    for_one = po_plurals.source_for_one(entry.msgid, entry.msgid_plural, forms)
    return list(dict.fromkeys([entry.msgid, for_one, entry.msgid_plural]))


def _fill(entry: Any, answers: dict[str, Outcome], forms: po_plurals.Forms | None) -> None:
    """`answers` has the translation of each of the entry's `_sources`."""
    if not entry.msgid_plural or not forms:
        chosen = [answers[entry.msgid]]
        entry.msgstr = _written(chosen[0], entry)
    else:
        chosen = [answers[entry.msgid_plural]] * forms.total
        if forms.of_one is not None:
            # A memory has this form under the singular as it stands.
            is_recalled = answers[entry.msgid].origin == "memory"
            for_one = po_plurals.source_for_one(entry.msgid, entry.msgid_plural, forms)
            chosen[forms.of_one] = answers[entry.msgid if is_recalled else for_one]
        entry.msgstr_plural = {n: _written(outcome, entry) for n, outcome in enumerate(chosen)}
    entry.flags = list(dict.fromkeys(["fuzzy", *entry.flags]))
    note = _NOTE_OF_A_MATCH if all(outcome.origin == "memory" for outcome in chosen) else _NOTE
    entry.tcomment = "\n".join(filter(None, [entry.tcomment, note]))


def _is_due(entry: Any) -> bool:
    return bool(entry.msgid) and not entry.obsolete and not _has_translation(entry)


def _has_translation(entry: Any) -> bool:
    return bool(entry.msgstr or any(entry.msgstr_plural.values()))


def _written(outcome: Outcome, entry: Any) -> str:
    """In a format string, a percent sign that is text must be doubled."""
    text, sources = outcome.text, f"{entry.msgid}\n{entry.msgid_plural}"
    if outcome.is_verbatim or _WITH_PERCENT.isdisjoint(entry.flags):
        return text
    if "%" not in sources:
        return text.replace("%", "%%")

    def escaped(sign: re.Match[str]) -> str:
        # The source may have a directive that we do not know, and a memory may have numbered one.
        is_directive = text[sign.start() : sign.start() + 2] in re.findall("%.", sources)
        return sign[0] if is_directive or PRINTF.match(text[sign.start() :]) else "%%"

    return re.sub("%%?", escaped, text)
