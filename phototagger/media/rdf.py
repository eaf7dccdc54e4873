"""The lists and structures of XMP, each of which RDF allows to be written in several ways."""

from collections.abc import Iterable, Iterator

from phototagger.media.xml_tree import Element, Name, name_in

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def elements_named(parents: Iterable[Element], name: Name) -> Iterator[Element]:
    """Yield the fields of a name in some descriptions or structures."""
    return (child for each in parents for child in body_of(each).children if child.name == name)


def items_of(element: Element) -> list[Element]:
    return list(element.find(name_in(RDF, "li")))


def texts_of(element: Element) -> list[str]:
    """Return the items of a list, or the one value of a simple field."""
    return [_value(item) for item in items_of(element) or [element]]


def member_items(structure: Element, local: str) -> list[Element]:
    """Return the items of a list in a structure."""
    return [item for member in members(structure, local) for item in items_of(member)]


def member_text(structure: Element, local: str) -> str:
    """Return a field of a structure, be it an element or an attribute: of a list, the first."""
    attributes = (text for name, text in body_of(structure).attributes.items() if name[1] == local)
    elements = (texts_of(member)[0] for member in members(structure, local))
    return next(elements, next(attributes, "")).strip()


def _value(element: Element) -> str:
    return member_text(element, "value") or element.text


def members(structure: Element, local: str) -> Iterator[Element]:
    """Yield the fields of a name in a structure that are written as elements."""
    return (child for child in body_of(structure).children if child.name[1] == local)


def body_of(structure: Element) -> Element:
    """Return the element that holds a structure's fields: RDF allows a description in between."""
    inner = (child for child in structure.children if child.name == name_in(RDF, "Description"))
    return next(inner, structure)
