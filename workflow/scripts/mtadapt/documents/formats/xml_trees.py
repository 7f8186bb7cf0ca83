"""What XLIFF and Word share: building a translation's elements, and writing the file."""

import re
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, cast

from lxml import etree

from mtadapt.formats.xml import Element, local_name

_NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def serialised(root: Element) -> bytes:
    tree: Any = root.getroottree()
    options: Any = {"xml_declaration": True, "standalone": tree.docinfo.standalone or None}
    return cast(bytes, etree.tostring(tree, encoding="UTF-8", **options)) + b"\n"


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
