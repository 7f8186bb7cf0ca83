"""gettext catalogues.

In one catalogue, a message is in one language and its translation in the header's. With a
catalogue for each language, the translations of one message make a pair.
"""

from collections.abc import Iterator
from typing import Any

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Readable
from mtadapt.corpora.text import one_line
from mtadapt.formats.po import catalogue_of
from mtadapt.languages import among, language_among

# Which of more is the singular, or the plain plural, differs by language.
MOST_PLURAL_FORMS = 2


def read(source: Source) -> Iterator[Segment]:
    return _of_one_catalogue(source) if len(source.paths) == 1 else _of_two_catalogues(source)


def _of_one_catalogue(source: Source) -> Iterator[Segment]:
    file = source.paths[0]
    catalogue = catalogue_of(map(one_line, source.lines(file)), file)
    target = source.language(catalogue.metadata.get("Language")) or source.langs[-1]
    translated_into = among(target, source.langs) or language_among(target, source.langs)
    other = next((lang for lang in source.langs if lang != translated_into), "")
    langs = [source.language(catalogue.metadata.get("X-Source-Language")) or other, target]
    source.require_languages(set(langs))
    for entry in _current(catalogue):
        if len(_translations(entry)) > MOST_PLURAL_FORMS:
            source.left_out.add("over_two_plural_forms", entry.linenum, [entry.msgid])
            continue
        for sides in zip(_messages(entry), _translations(entry), strict=False):
            texts = tuple(sides[langs.index(lang)] for lang in source.langs)
            if target in source.langs and (entry.fuzzy or not sides[1]):
                source.left_out.add("fuzzy" if sides[1] else "untranslated", entry.linenum, texts)
            else:
                yield Segment(texts, entry.linenum)


def _of_two_catalogues(source: Source) -> Iterator[Segment]:
    first, second = (
        _Side(source, file, lang) for file, lang in zip(source.paths, source.langs, strict=True)
    )
    for key in first.entries | second.entries:
        entries = [side.entries[key] for side in (first, second) if key in side.entries]
        line = entries[0].linenum
        if len(entries) == 1:
            source.left_out.add("message_in_one_language", line, [entries[0].msgid])
            continue
        forms = first.forms(entries[0]), second.forms(entries[1])
        if max(map(len, forms)) > MOST_PLURAL_FORMS:
            source.left_out.add("over_two_plural_forms", line, [entries[0].msgid])
            continue
        is_fuzzy = any(entry.fuzzy and any(_translations(entry)) for entry in entries)
        for texts in zip(*forms, strict=False):
            if is_fuzzy or not all(texts):
                source.left_out.add("fuzzy" if all(texts) else "untranslated", line, texts)
            else:
                yield Segment(texts, line)


class _Side:
    """One language's catalogue, by each message's context and id."""

    def __init__(self, source: Source, file: Readable, lang: str) -> None:
        catalogue = catalogue_of(map(one_line, source.lines(file)), file)
        if stated := catalogue.metadata.get("Language"):
            side = source.of([file], langs=[lang])
            side.require_languages({side.language(stated)})
        self.entries = {(entry.msgctxt, entry.msgid): entry for entry in _current(catalogue)}
        # The catalogue of the messages' language is mostly left empty. If instead it rewords most
        # of them, they are keys such as `menu.open`, and no text.
        reworded = sum(
            any(_translations(entry)) and _translations(entry) != _messages(entry)
            for entry in self.entries.values()
        )
        written_in = catalogue.metadata.get("X-Source-Language") or "en"
        is_their_language = bool(language_among(written_in, [lang]))
        self._takes_messages = is_their_language and 2 * reworded < len(self.entries)

    def forms(self, entry: Any) -> list[str]:
        translations = _translations(entry)
        return _messages(entry) if self._takes_messages and not any(translations) else translations


def _current(catalogue: Any) -> Iterator[Any]:
    return (entry for entry in catalogue if not entry.obsolete)


def _messages(entry: Any) -> list[str]:
    return [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]


def _translations(entry: Any) -> list[str]:
    if not entry.msgid_plural:
        return [entry.msgstr]
    return [text for _, text in sorted(entry.msgstr_plural.items())]
