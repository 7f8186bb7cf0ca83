"""The attributes of a tag that a translation changes: descriptions, language and direction."""

import re
from collections.abc import Iterator
from functools import partial

from mtadapt.documents.formats.html_scopes import SENT, language_of
from mtadapt.documents.formats.html_tokens import Token
from mtadapt.documents.formats.slots import Change, Slot, has_words
from mtadapt.documents.formats.templates import OPENS_A_TAG, Page
from mtadapt.formats.splicing import Splice
from mtadapt.languages import as_tag, is_right_to_left
from mtadapt.translator.markup.inline import Pieces, merged, written

SPACES = re.compile(r"[ \t\r\n\f]+")
_DESCRIPTIONS = {
    *("alt", "title", "placeholder", "label", "abbr", "summary", "aria-label", "aria-description"),
    *("aria-placeholder", "aria-roledescription", "aria-valuetext"),
}
_READ_METADATA = re.compile(r"(?:og:|twitter:|dc\.)?(?:title|description|image:alt|keywords)")
_BUTTONS, _UNSEEN_VALUES = ("submit", "button", "reset"), ("hidden", "checkbox", "radio", "image")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def changes_in(tag: Token, page: Page, line: int) -> Iterator[Change]:
    """Yield what changes within a start tag."""
    for name, attribute in tag.attributes.items():
        if _is_read(tag, name):
            pieces = merged(page.pieces(SPACES.sub(" ", attribute.value)))
            yield Slot(attribute.start, attribute.end, pieces, line, partial(_assigned, name))
    if _shows_what_it_sends(tag) and has_words([tag.get("value")]):
        page.document.skip(SENT)
    if "srcdoc" in tag.attributes:
        page.document.skip("in embedded pages")
    for name, value in _settings(tag, page.document.langs).items():
        if name in tag.attributes:
            yield Splice(tag.attributes[name].start, tag.attributes[name].end, f'{name}="{value}"')
        else:
            end = max((a.end for a in tag.attributes.values()), default=0)
            end = end or tag.start + len(f"<{tag.name}")
            yield Splice(end, end, f' {name}="{value}"')


def escaped(text: str) -> str:
    return OPENS_A_TAG.sub("&#123;", text.translate(_ENTITIES))


def quoted(pieces: Pieces) -> str:
    return '"' + written(pieces, escaped).replace('"', "&quot;") + '"'


def states_language(tag: Token) -> bool:
    return tag.name == "meta" and tag.get("http-equiv").lower() == "content-language"


def _assigned(name: str, pieces: Pieces) -> str:
    return f"{name}={quoted(pieces)}"


def _is_read(tag: Token, attribute: str) -> bool:
    if attribute == "content":
        name = (tag.get("name") or tag.get("property")).lower()
        return tag.name == "meta" and bool(_READ_METADATA.fullmatch(name))
    if attribute == "value":
        is_button = tag.name == "input" and tag.get("type").lower() in _BUTTONS
        return is_button and not _shows_what_it_sends(tag)
    # A style sheet's title names a set of them, and a value in braces is a component's code.
    is_name = tag.name in ("link", "style") or tag.attributes[attribute].written.startswith("{")
    return attribute in _DESCRIPTIONS and not is_name


def _shows_what_it_sends(tag: Token) -> bool:
    kind = tag.get("type").lower()
    if tag.name != "input" or kind in _UNSEEN_VALUES:
        return False
    return kind not in _BUTTONS or (kind == "submit" and bool(tag.get("name")))


def _settings(tag: Token, langs: tuple[str, str]) -> dict[str, str]:
    source, target = map(as_tag, langs)
    settings = {}
    if tag.name == "html" or language_of(tag):
        names = [name for name in ("lang", "xml:lang") if name in tag.attributes] or ["lang"]
        # RFC 6497's tag for a machine translation.
        settings = dict.fromkeys(names, f"{target}-t-{source}-t0-und")
    if states_language(tag):
        settings["content"] = target
    old, new = ("rtl" if is_right_to_left(lang) else "ltr" for lang in langs)
    stated = tag.get("dir").lower()
    is_turned = stated == old and tag.name not in ("bdo", "input")
    if old != new and (is_turned or (tag.name == "html" and not stated)):
        settings["dir"] = new
    return settings
