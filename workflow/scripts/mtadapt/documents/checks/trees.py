"""What the checks of XLIFF and Word files share."""

from lxml import etree

from mtadapt.documents.checks.files import UnreadableError

Node = etree._Element


def tree_of(content: bytes, name: str) -> Node:
    try:
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"line {error.lineno} of {name} is no well-formed XML") from None


def name_of(node: Node) -> str:
    """Without its namespace. A comment has none."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def attributes_of(node: Node) -> dict[str, str]:
    """By their names without a namespace."""
    return {str(name).rpartition("}")[2]: str(value) for name, value in node.items()}


def text_in(node: Node) -> str:
    return "".join(map(str, node.itertext()))
