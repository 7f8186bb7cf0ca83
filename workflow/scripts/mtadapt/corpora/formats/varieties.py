"""Choosing among the scripts and regions in which one unit gives a language."""

from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.corpora.formats.source import Source
from mtadapt.formats.xml import Element
from mtadapt.languages import difference, in_full, language_among, remoteness


class Version(NamedTuple):
    """A unit's text in one language."""

    code: str
    text: str
    element: Element


def chosen_versions(
    source: Source, versions: Sequence[Version], line: int
) -> dict[str, Version] | None:
    """Each language's nearest version, or the first of equals. The others are counted as left out.

    None if the unit has one of the languages only in another script or region.
    """
    filled = [version for version in versions if version.text]
    chosen: dict[str, Version] = {}
    for version in filled:
        lang = source.language(version.code)
        if lang not in source.langs:
            continue
        rival = chosen.get(lang)
        if not rival or remoteness(version.code, lang) < remoteness(rival.code, lang):
            chosen[lang] = version
    others = [version for version in filled if version not in chosen.values()]
    if not others:
        return chosen
    if reason := source.other_variety([source.language(version.code) for version in filled]):
        source.left_out.add(reason, line, [version.text for version in filled])
        return None
    for version in others:
        wanted = language_among(version.code, chosen)
        if wanted and in_full(version.code) != in_full(chosen[wanted].code):
            reason = f"other_{difference(version.code, wanted) or 'region'}"
            source.left_out.add(reason, line, [version.code, version.text])
    return chosen
