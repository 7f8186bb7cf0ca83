"""What XLIFF and Word share: parsing safely, and building a translation's elements."""

import re
from collections.abc import Iterable
from copy import deepcopy
from itertools import chain
from typing import Any, cast

from lxml import etree

from mtadapt.corpora.formats.markup import Element, not_well_formed
from mtadapt.errors import UserError

_NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parsed(content: bytes, name: str) -> Element:
    """No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, strip_cdata=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise not_well_formed(name, error) from error
    declared: Any = root.getroottree().docinfo.internalDTD
    entities: Any = chain(declared.iterentities() if declared else (), root.iter(etree.Entity))
    for entity in entities:
        raise UserError(f"{name} has an entity of its own, &{entity.name};. Write out its text.")
    return root


def serialised(root: Element) -> bytes:
    tree: Any = root.getroottree()
    options: Any = {"xml_declaration": True, "standalone": tree.docinfo.standalone or None}
    return cast(bytes, etree.tostring(tree, encoding="UTF-8", **options)) + b"\n"


def local_name(element: Element) -> str:
    """Empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def sibling_tag(element: Element, name: str) -> str:
    """`name` in the element's namespace."""
    return str(element.tag).removesuffix(local_name(element)) + name


def shell_of(element: Element, children: Iterable[Element] = ()) -> Element:
    """A copy with only these children."""
    shell = etree.Element(element.tag, dict(element.items()), nsmap=element.nsmap)  # type: ignore[arg-type]
    shell.extend(map(copy_of, children))
    return shell


def copy_of(element: Element) -> Element:
    copy = deepcopy(element)
    copy.tail = None
    return copy


def append_text(parent: Element, text: str) -> None:
    text = _NOT_IN_XML.sub("", text)
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text
