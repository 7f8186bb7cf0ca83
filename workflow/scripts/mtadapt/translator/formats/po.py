"""gettext catalogues. Each message without a translation gets one, marked fuzzy."""

import re
from typing import Any

from mtadapt.corpora.formats.po import catalogue_of
from mtadapt.translator.formats.names import Document
from mtadapt.translator.markup.inline import Passage, Pieces, Recalled, Translate, written
from mtadapt.translator.markup.placeholders import PRINTF

_WITH_PERCENT = {"c-format", "python-format", "php-format", "perl-format", "objc-format"}
_NOTE, _NOTE_OF_A_MATCH = "Machine translation by mtadapt", "From the translation memory"
# What gettext takes when a catalogue does not say.
_USUAL_PLURALS = "nplurals=2; plural=(n != 1);"


def translate(document: Document, translate: Translate) -> bytes:
    catalogue = catalogue_of(document.text().removeprefix("\ufeff").split("\n"), document.name)
    header = catalogue.metadata
    document.require_language(header.get("X-Source-Language"), 0)
    document.require_language(header.get("Language", "").partition("@")[0], 1)
    header["Language"] = header.get("Language") or document.langs[1]
    header["Content-Type"] = "text/plain; charset=UTF-8"
    due = [own for own in catalogue if not own.obsolete and not _has_translation(own)]
    stated = re.search(r"nplurals *= *([1-9])\b", header.get("Plural-Forms", ""))
    if not stated and ("Plural-Forms" in header or any(own.msgid_plural for own in due)):
        header["Plural-Forms"] = _USUAL_PLURALS
    sources = [(own, text) for own in due for text in (own.msgid, own.msgid_plural) if text]
    answers = iter(translate([Passage([text], f"line {own.linenum}") for own, text in sources]))
    for entry in (own for own in due if own.msgid):
        found = [next(answers) for text in (entry.msgid, entry.msgid_plural) if text]
        singular, plural = _written(found[0], entry), _written(found[-1], entry)
        if entry.msgid_plural:
            forms = int(stated[1]) if stated else 2
            entry.msgstr_plural = {n: plural if n or forms == 1 else singular for n in range(forms)}
        else:
            entry.msgstr = singular
        entry.flags = list(dict.fromkeys(["fuzzy", *entry.flags]))
        note = _NOTE_OF_A_MATCH if all(isinstance(own, Recalled) for own in found) else _NOTE
        entry.tcomment = "\n".join(filter(None, [entry.tcomment, note]))
    return str(catalogue).encode()


def _has_translation(entry: Any) -> bool:
    return bool(entry.msgstr or any(entry.msgstr_plural.values()))


def _written(pieces: Pieces, entry: Any) -> str:
    """In a format string, a percent sign that is text must be doubled."""
    text, sources = written(pieces), f"{entry.msgid}\n{entry.msgid_plural}"
    if _WITH_PERCENT.isdisjoint(entry.flags):
        return text
    if "%" not in sources:
        return text.replace("%", "%%")

    def escaped(sign: re.Match[str]) -> str:
        # The source may have a directive that we do not know, and a memory may have numbered one.
        is_directive = text[sign.start() : sign.start() + 2] in re.findall("%.", sources)
        return sign[0] if is_directive or PRINTF.match(text[sign.start() :]) else "%%"

    return re.sub("%%?", escaped, text)
