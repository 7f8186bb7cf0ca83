"""HTML and XML that a message holds as text: tags, comments and entities.

The standard library's parser takes quadratic time over unclosed tags, and reads `<file name>` in a
usage message as one.
"""

import html
from collections.abc import Iterator, Sequence
from html.entities import html5

import regex

from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.scanning import A_POINT, Claim, Scan, escape
from mtadapt.translator.markup.inline import RAISING_TAGS, Code, Role

_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_TAG = regex.compile(
    r"<(?P<closes>/)?(?P<name>[A-Za-z][\w:.-]{0,40}+|\d{1,3}+)"
    rf"(?P<attributes>(?:\s++[^\s\"'<>/=]++(?:\s*+=\s*+{_VALUE})?+)*+)\s*+/?>"
)
_COMMENT = regex.compile(r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->")
_ENTITY = regex.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][\w.-]{0,40}(?<!&\w));")
_BREAKS = {"br", "hr", "p", "li"}
_BLOCKS = {
    *("div", "ul", "ol", "dl", "dt", "dd", "table", "tr", "td", "th", "blockquote", "para"),
    *(f"h{level}" for level in range(1, 7)),
}
_NEVER_TRANSLATED = {
    *("code", "kbd", "samp", "var", "tt", "pre", "script", "style"),
    *("command", "filename", "literal", "xliff:g"),
}


def read(scan: Scan) -> None:
    if scan.declares(names.HTML):
        scan.escapes |= {"<": "&lt;", "&": "&amp;"}
    scan.claim_all(_COMMENT, A_POINT)
    tags = list(_TAG.finditer(scan.text))
    closed = {_name(tag) for tag in tags if tag["closes"]}
    tags = [tag for tag in tags if _name(tag) in closed or _is_clearly_a_tag(tag, scan)]
    scan.claim(Claim.over(tag.span(), _code(tag, closed)) for tag in tags)
    scan.claim(_kept_elements(tags))


def read_entities(scan: Scan) -> None:
    scan.claim(map(_entity, _ENTITY.finditer(scan.text)))


def _name(tag: regex.Match) -> str:
    return str(tag["name"]).lower()


def _is_clearly_a_tag(tag: regex.Match, scan: Scan) -> bool:
    """Unlike what lies between the signs in `a <b and c> d`."""
    has_only_words = tag["attributes"] and "=" not in tag["attributes"]
    return not has_only_words or tag[0].endswith("/>") or scan.declares(names.HTML)


def _code(tag: regex.Match, closed: set[str]) -> Code:
    name = _name(tag)
    if name in _BREAKS or (name in _BLOCKS and name in closed):
        return Code(Role.BREAK)
    if name not in closed or tag[0].endswith("/>"):
        return Code(Role.WORD)
    role = Role.CLOSES if tag["closes"] else Role.OPENS
    return Code(role, name=f"<{name}>", may_be_raised=name in RAISING_TAGS or name.isdigit())


def _kept_elements(tags: Sequence[regex.Match]) -> Iterator[Claim]:
    starts: dict[str, int] = {}
    for tag in tags:
        name = _name(tag)
        if tag["closes"] and name in starts:
            yield Claim(starts[name], tag.end())
            starts.clear()
        elif not tag["closes"] and (name in _NEVER_TRANSLATED or 'translate="no"' in tag[0]):
            starts[name] = tag.start()


def _entity(found: regex.Match) -> Claim:
    """One that stands for an angle bracket or for nothing visible is kept as a word."""
    is_known = found[0][1] == "#" or found[0][1:] in html5
    character = html.unescape(found[0])
    is_text = character.isprintable() or character == "\u00a0"
    if is_known and len(character) == 1 and is_text and character not in "<> ":
        return escape(found, character)
    return Claim.over(found.span())
