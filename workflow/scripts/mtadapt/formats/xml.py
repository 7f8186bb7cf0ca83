"""Parsing XML safely, as a stream or whole, and what is asked of any element."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from lxml import etree

from mtadapt.errors import UserError

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def streamed(stream: IO[bytes], file: object, *names: str) -> Iterator[Element]:
    """Stream the elements of these names. Each is freed when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    try:
        # lxml's defaults fetch nothing, and bound both depth and the expansion of entities.
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities="internal"):
            yield element
            element.clear()
            for done in [element, *element.iterancestors()][:-1]:
                while done.getprevious() is not None:
                    del done.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(file, error) from error


def parsed(content: bytes, file: str) -> Element:
    """Parse a file that will be written back. No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, strip_cdata=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(file, error) from error
    declared: Any = root.getroottree().docinfo.internalDTD
    entities: Any = chain(declared.iterentities() if declared else (), root.iter(etree.Entity))
    entity = next(entities, None)
    if entity is not None:
        raise UserError(f"{file} has an entity of its own, &{entity.name};. Write out its text.")
    return root


def _not_well_formed(file: object, error: etree.XMLSyntaxError) -> UserError:
    cause = re.sub(r",? (use|try|see) (XML_PARSE_HUGE|xmlCtxt).*", "", error.msg.strip())
    return UserError(
        f"{file}, line {max(error.lineno or 1, 1)}: not well-formed XML, or past a limit "
        f"({cause}). Repair the file, or export it again."
    )


def local_name(element: Element) -> str:
    """Empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inherited(element: Element, attribute: str) -> str:
    """As the element has it, or else its nearest ancestor. Empty if none has."""
    stated = (holder.get(attribute) for holder in (element, *element.iterancestors()))
    return next(filter(None, stated), "")


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return unindented(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def unindented(text: str) -> str:
    return re.sub(r"\n\s*", " ", "\n".join(line.rstrip() for line in text.split("\n")))


def line_of(element: Element) -> int:
    line: object = element.sourceline
    return line if isinstance(line, int) else 0
