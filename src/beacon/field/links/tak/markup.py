"""XML that nobody vouches for, as a tree that is never much larger than its text."""

from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

MAX_DEPTH = 64


def parse_xml(text: str) -> Element | None:
    """`None` for what is malformed, is nested too deeply or has a DTD, the only place where entities are declared.

    Namespaces are not expanded. ElementTree and defusedxml would copy a long one into the name of each of its tags.
    """
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def refuse(*_: object) -> NoReturn:
        raise expat.ExpatError

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            refuse()
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError:
        return None
    return builder.close()
