"""WMT's test sets since 2021: sources, references and system outputs in one XML file."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError
from mtadapt.formats.xml import Element, line_of, text_of


def read(source: Source) -> Iterator[Segment]:
    seen: set[str] = set()
    translators: set[str] = set()
    for document in source.elements("doc"):
        versions: dict[str, dict[str | None, Element]] = {}
        for version in [*document.iterfind("src"), *document.iterfind("ref")]:
            lang, translator = source.language(version.get("lang")), version.get("translator")
            if translator and lang in source.langs:
                translators.add(translator)
            if translator is None or source.translator in (None, translator):
                versions[lang] = {segment.get("id"): segment for segment in version.iter("seg")}
        if len(translators) > 1 and not source.translator:
            raise _choose(source, translators)
        seen.update(versions)
        name = document.get("id", "")
        if not set(source.langs) <= set(versions):
            source.left_out.add("document_without_reference", line_of(document), [name])
            continue
        sides = [versions[lang] for lang in source.langs]
        for id_, segment in (sides[0] | sides[-1]).items():
            yield Segment(tuple(text_of(side.get(id_)) for side in sides), line_of(segment), name)
    if source.translator and source.translator not in translators:
        raise _choose(source, translators)
    source.require_languages(seen)


def _choose(source: Source, translators: set[str]) -> UserError:
    return UserError(
        f"{source.paths[0]} has references by: {', '.join(sorted(translators)) or 'nobody named'}. "
        "Choose one with `translator:`."
    )
