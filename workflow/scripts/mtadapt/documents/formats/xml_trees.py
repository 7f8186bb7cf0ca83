"""Building a translation's elements, and writing their tree."""

import re
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, cast

from lxml import etree

from mtadapt.formats.xml import Element

NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def serialised(root: Element) -> bytes:
    tree: Any = root.getroottree()
    options: Any = {"xml_declaration": True, "standalone": tree.docinfo.standalone or None}
    return cast(bytes, etree.tostring(tree, encoding="UTF-8", **options)) + b"\n"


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
    text = NOT_IN_XML.sub("", text)
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text
