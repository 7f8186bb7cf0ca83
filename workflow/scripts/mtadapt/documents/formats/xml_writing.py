"""Changing an XML file within its own text, which writing out a tree would spell anew."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from mtadapt.documents.formats.xml_trees import NOT_IN_XML
from mtadapt.errors import UserError
from mtadapt.formats.splicing import OverlapError, Splice, line_end_of, spliced
from mtadapt.formats.xml import Element, parsed

_QUOTED = r""""[^"]*"|'[^']*'"""
# It sees only what lxml has found to be well formed. A document type ends where its subset starts.
_MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?>(?:[^\[>"']++|{_QUOTED})*)"""
    rf"""|(?P<tag><(?>(?:[^>"']++|{_QUOTED})*)>)""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"(?<=\s)([^\s=]+)\s*=\s*({_QUOTED})")
_UTF_16 = {
    **dict.fromkeys((codecs.BOM_UTF16_LE, b"<\0"), "utf-16-le"),
    **dict.fromkeys((codecs.BOM_UTF16_BE, b"\0<"), "utf-16-be"),
}


class Place(NamedTuple):
    """Where an element's tags start and end. `<a/>` has its content where it ends."""

    start: int
    content_start: int
    content_end: int
    end: int


class XmlWriter:
    """Parses a file, and collects changes to it. Every other byte comes out as it went in."""

    def __init__(self, content: bytes, name: str) -> None:
        self.root, self._name = parsed(content, name), name
        stated = self.root.getroottree().docinfo.encoding
        self._encoding = _UTF_16.get(content[:2]) or stated or "UTF-8"
        try:
            self.text = content.decode(self._encoding)
        except (LookupError, UnicodeError):
            raise UserError(f"{name} is in {self._encoding}. Save it as UTF-8.") from None
        self._line_end = line_end_of(self.text)
        self.places = dict(zip(self.root.iter(etree.Element), _places(self.text), strict=True))
        self._splices: list[Splice] = []
        self._attributes: dict[Element, dict[str, str]] = defaultdict(dict)

    def markup(self, node: Element) -> str:
        if node not in self.places:
            return etree.tostring(node, encoding=str, with_tail=False)
        return self.text[self.places[node].start : self.places[node].end]

    def tags(self, element: Element) -> tuple[str, str]:
        """Give an element's start tag and end tag, even if the file has one tag for both."""
        start, content_start, content_end, end = self.places[element]
        if content_start == end:
            return f"{self.text[start : end - 2]}>", f"</{_name_of(element)}>"
        return self.text[start:content_start], self.text[content_end:end]

    def escaped(self, text: str) -> str:
        return escape(NOT_IN_XML.sub("", text), {"\r": "&#13;"}).replace("\n", self._line_end)

    def set(self, element: Element, attributes: Mapping[str, str]) -> None:
        self._attributes[element].update(attributes)

    def fill(self, element: Element, markup: str) -> None:
        """Replace what an element holds."""
        _, content_start, content_end, end = self.places[element]
        if content_start == end:
            self._splices.append(Splice(end - 2, end, f">{markup}{self.tags(element)[1]}"))
        else:
            self._splices.append(Splice(content_start, content_end, markup))

    def insert_after(self, element: Element, markup: str) -> None:
        end = self.places[element].end
        self._splices.append(Splice(end, end, self._indent_of(element) + markup))

    def insert_before(self, element: Element, markup: str) -> None:
        start = self.places[element].start
        self._splices.append(Splice(start, start, markup + self._indent_of(element)))

    def content(self) -> bytes:
        of_attributes = (s for element in self._attributes for s in self._with_attributes(element))
        try:
            text = spliced(self.text, [*of_attributes, *self._splices])
        except OverlapError as error:
            raise UserError(
                f"{self._name}, line {error.line}: two segments have one place for their "
                "translations. Repair the file, or export it again."
            ) from None
        return text.encode(self._encoding, "xmlcharrefreplace")

    def _indent_of(self, element: Element) -> str:
        start = self.places[element].start
        before = self.text[self.text.rfind(">", 0, start) + 1 : start]
        return (
            self._line_end + before.rpartition("\n")[2]
            if before.isspace() and "\n" in before
            else ""
        )

    def _with_attributes(self, element: Element) -> Iterator[Splice]:
        start, content_start, _, _ = self.places[element]
        stated = {found[1]: found for found in _ATTRIBUTE.finditer(self.text, start, content_start)}
        end = start + len(self.text[start:content_start].rstrip("/>").rstrip())
        for name, value in self._attributes[element].items():
            spelt = _prefixed(element, name)
            if spelt not in stated:
                yield Splice(end, end, f" {spelt}={quoteattr(value)}")
            elif element.get(name) != value:
                yield Splice(*stated[spelt].span(2), quoteattr(value))


def new_element(beside: Element, name: str, attributes: Mapping[str, str], markup: str) -> str:
    """Spell an element in the namespace of another, whose parent or child it may be."""
    tag = f"{beside.prefix}:{name}" if beside.prefix else name
    stated = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{tag}{stated}>{markup}</{tag}>"


def declarations(element: Element, beyond: Element) -> dict[str, str]:
    """The attributes that declare those namespaces of an element that another lacks."""
    return {
        f"xmlns:{prefix}" if prefix else "xmlns": namespace
        for prefix, namespace in element.nsmap.items()
        if beyond.nsmap.get(prefix) != namespace
    }


def _name_of(element: Element) -> str:
    return ":".join(filter(None, [element.prefix, etree.QName(element).localname]))


def _prefixed(element: Element, attribute: str) -> str:
    namespace, _, name = attribute.removeprefix("{").rpartition("}")
    prefixes = (f"{p}:" for p, known in element.nsmap.items() if p and known == namespace)
    return next(prefixes, "") + name


def _places(text: str) -> list[Place]:
    """In the order in which the elements start."""
    places: list[Place] = []
    still_open: list[int] = []
    for found in _MARKUP.finditer(text):
        if not found["tag"]:
            continue
        start, end = found.span()
        if text[start + 1] == "/":
            number = still_open.pop()
            places[number] = places[number]._replace(content_end=start, end=end)
            continue
        if text[end - 2] != "/":
            still_open.append(len(places))
        places.append(Place(start, end, end, end))
    return places
