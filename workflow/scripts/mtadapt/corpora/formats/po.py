"""gettext catalogues. A message is in one language, and its translation in the header's."""

from collections.abc import Iterable, Iterator
from typing import Any

import polib

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.text import one_line
from mtadapt.errors import UserError


def read(source: Source) -> Iterator[Segment]:
    file = source.paths[0]
    catalogue = catalogue_of(source.lines(file), file)
    target = source.language(catalogue.metadata.get("Language")) or source.langs[-1]
    other = next((lang for lang in source.langs if lang != target), "")
    langs = [source.language(catalogue.metadata.get("X-Source-Language")) or other, target]
    source.require_languages(set(langs))
    for entry in catalogue:
        for sides in [] if entry.obsolete else _forms(source, entry):
            texts = tuple(sides[langs.index(lang)] for lang in source.langs)
            if target in source.langs and (entry.fuzzy or not sides[1]):
                source.left_out.add("fuzzy" if sides[1] else "untranslated", entry.linenum, texts)
            else:
                yield Segment(texts, entry.linenum)


def catalogue_of(lines: Iterable[str], name: object) -> Any:
    try:
        # polib would take a text without a line end for a file's name.
        return polib.pofile("".join(f"{one_line(line)}\n" for line in lines))
    except (OSError, ValueError) as error:
        raise UserError(f"{name} is no valid PO file ({error}). Check it with msgfmt.") from error


def _forms(source: Source, entry: Any) -> list[tuple[str, str]]:
    if not entry.msgid_plural:
        return [(entry.msgid, entry.msgstr)]
    forms = [text for _, text in sorted(entry.msgstr_plural.items())]
    if len(forms) <= 2:
        return list(zip([entry.msgid, entry.msgid_plural], forms, strict=False))
    # Which of them is the singular, or the plain plural, differs by language.
    source.left_out.add("over_two_plural_forms", entry.linenum, [entry.msgid])
    return []
