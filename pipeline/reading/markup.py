"""XML from strangers: no outside entity, DTD or address is ever loaded."""

import html.entities

from lxml import etree

from pipeline.reading import limits
from pipeline.reading.document import UnreadableError

Element = etree._Element


def parse(data: bytes) -> Element:
    """The root, with namespaces taken off its tags. Of named entities, only HTML's characters are kept."""
    limits.check_size(len(data), limits.MAX_TEXT_BYTES)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"The XML is truncated or malformed: {error.msg}.") from error
    for node in root.iter():
        if isinstance(node.tag, str):
            node.tag = node.tag.rpartition("}")[2]
        else:
            node.tail = html.entities.html5.get(f"{(node.text or '').strip('&;')};", "") + (node.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
