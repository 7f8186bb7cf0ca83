"""What the XML formats share."""

import re
from collections.abc import Iterator

from lxml import etree

from mtadapt.corpora.reading.files import Readable, open_bytes
from mtadapt.errors import UserError

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def elements(file: Readable, *names: str) -> Iterator[Element]:
    """Stream the elements of these names. Each is freed when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    with open_bytes(file) as stream:
        try:
            # lxml's defaults fetch nothing, and bound both depth and the expansion of entities.
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities="internal"):
                yield element
                element.clear()
                for done in [element, *element.iterancestors()][:-1]:
                    while done.getprevious() is not None:
                        del done.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise not_well_formed(file, error) from error


def not_well_formed(file: object, error: etree.XMLSyntaxError) -> UserError:
    cause = re.sub(r",? (use|try|see) (XML_PARSE_HUGE|xmlCtxt).*", "", error.msg.strip())
    return UserError(
        f"{file}, line {max(error.lineno or 1, 1)}: not well-formed XML, or past a limit "
        f"({cause}). Repair the file, or export it again."
    )


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return unindented(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def unindented(text: str) -> str:
    return re.sub(r"\n\s*", " ", "\n".join(line.rstrip() for line in text.split("\n")))


def line_of(element: Element) -> int:
    line: object = element.sourceline
    return line if isinstance(line, int) else 0
