"""gettext catalogues.

In one catalogue, a message is in one language and its translation in the header's. With a
catalogue for each language, the translations of one message make a pair.
"""

from collections.abc import Iterator, Sequence

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Readable, open_bytes
from mtadapt.formats import plural_rules
from mtadapt.formats.po import Catalogue, Entry
from mtadapt.languages import among, language_among

# Which of more is the singular, or the plain plural, differs by language.
MOST_PLURAL_FORMS = 2


def read(source: Source) -> Iterator[Segment]:
    is_one = len(source.paths) == 1
    found = _OneCatalogue(source).segments() if is_one else _of_two_catalogues(source)
    return (segment for segment, _ in found)


def saved_pairs(source: Source, langs: Sequence[str]) -> Iterator[SavedPair]:
    catalogue = _OneCatalogue(source) if len(source.paths) == 1 else None
    if catalogue and catalogue.langs == list(langs):
        yield from catalogue.saved_pairs()
        return
    first, second = map(source.langs.index, langs)
    for segment, entry in catalogue.segments() if catalogue else _of_two_catalogues(source):
        yield SavedPair(segment.texts[first], segment.texts[second], entry.context or None)


class _OneCatalogue:
    def __init__(self, source: Source) -> None:
        self._source, self._catalogue = source, _catalogue_of(source, source.paths[0])
        metadata = self._catalogue.metadata
        target = source.language(metadata.get("Language")) or source.langs[-1]
        translated_into = among(target, source.langs) or language_among(target, source.langs)
        other = next((lang for lang in source.langs if lang != translated_into), "")
        self.langs = [source.language(metadata.get("X-Source-Language")) or other, target]
        source.require_languages(set(self.langs))

    def segments(self) -> Iterator[tuple[Segment, Entry]]:
        source = self._source
        for entry in self._catalogue.messages:
            if len(entry.translations) > MOST_PLURAL_FORMS:
                source.left_out.add("over_two_plural_forms", entry.line, [entry.source])
                continue
            for sides in zip(entry.sources, entry.translations, strict=False):
                texts = tuple(sides[self.langs.index(lang)] for lang in source.langs)
                if self.langs[1] in source.langs and (entry.is_fuzzy or not sides[1]):
                    source.left_out.add("fuzzy" if sides[1] else "untranslated", entry.line, texts)
                else:
                    yield Segment(texts, entry.line), entry

    def saved_pairs(self) -> Iterator[SavedPair]:
        stated = self._catalogue.metadata.get("Plural-Forms", "")
        rules = (stated, plural_rules.usual_rule(self.langs[1]) or "", plural_rules.GERMANIC_RULE)
        forms = next(filter(None, map(plural_rules.counts_by_form, rules)))
        for entry in self._catalogue.messages:
            if entry.is_fuzzy and any(entry.translations):
                self._source.left_out.add("fuzzy", entry.line, entry.sources)
            elif entry.plural is None:
                texts = entry.source, entry.translations[0]
                yield SavedPair(*texts, entry.context or None, flags=tuple(entry.flags))
            else:
                yield from _plural_pairs(entry, entry.plural, forms)


def _plural_pairs(entry: Entry, plural: str, forms: list[list[int]]) -> Iterator[SavedPair]:
    """The singular comes last, so that it counts where both sources are the same."""
    firsts = [counts[0] for counts in forms if counts[0] < plural_rules.MILLION]
    for counts, target in reversed(list(zip(forms, entry.translations, strict=False))):
        plain = [entry.source] if 1 in counts else []
        # Of several plural forms, none is the plural.
        if 2 in counts and len(firsts) <= MOST_PLURAL_FORMS:
            plain.append(plural)
        yield SavedPair(
            entry.source if plural_rules.is_singular(counts) else plural,
            target,
            entry.context or None,
            (entry.source, plural, counts[0]),
            [(source, target) for source in plain],
            tuple(entry.flags),
        )


def _of_two_catalogues(source: Source) -> Iterator[tuple[Segment, Entry]]:
    first, second = (
        _Side(source, file, lang) for file, lang in zip(source.paths, source.langs, strict=True)
    )
    for key in first.entries | second.entries:
        entries = [side.entries[key] for side in (first, second) if key in side.entries]
        line = entries[0].line
        if len(entries) == 1:
            source.left_out.add("message_in_one_language", line, [entries[0].source])
            continue
        forms = first.forms(entries[0]), second.forms(entries[1])
        if max(map(len, forms)) > MOST_PLURAL_FORMS:
            source.left_out.add("over_two_plural_forms", line, [entries[0].source])
            continue
        is_fuzzy = any(entry.is_fuzzy and any(entry.translations) for entry in entries)
        for texts in zip(*forms, strict=False):
            if is_fuzzy or not all(texts):
                source.left_out.add("fuzzy" if all(texts) else "untranslated", line, texts)
            else:
                yield Segment(texts, line), entries[0]


class _Side:
    """One language's catalogue, by each message's context and id."""

    def __init__(self, source: Source, file: Readable, lang: str) -> None:
        catalogue = _catalogue_of(source, file)
        if stated := catalogue.metadata.get("Language"):
            side = source.of([file], langs=[lang])
            side.require_languages({side.language(stated)})
        self.entries = {(entry.context, entry.source): entry for entry in catalogue.messages}
        # The catalogue of the messages' language is mostly left empty. If instead it rewords most
        # of them, they are keys such as `menu.open`, and no text.
        reworded = sum(
            any(entry.translations) and entry.translations != entry.sources
            for entry in self.entries.values()
        )
        written_in = catalogue.metadata.get("X-Source-Language") or "en"
        is_their_language = bool(language_among(written_in, [lang]))
        self._takes_messages = is_their_language and 2 * reworded < len(self.entries)

    def forms(self, entry: Entry) -> list[str]:
        is_translated = any(entry.translations)
        return entry.sources if self._takes_messages and not is_translated else entry.translations


def _catalogue_of(source: Source, file: Readable) -> Catalogue:
    with open_bytes(file) as stream:
        return Catalogue(stream.read(), file, source.encoding)
