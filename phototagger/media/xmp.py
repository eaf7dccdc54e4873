"""Reading the fields of an XMP packet."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from phototagger.core.errors import UnreadableFile
from phototagger.core.tags import TagPath, clean_path, parse_tag
from phototagger.media.keywords import Keywords
from phototagger.media.text import decode_text
from phototagger.media.xml_tree import Element, Name, name_in, parse_xml

MAX_XMP_BYTES = 50_000_000
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
LANGUAGE = name_in("http://www.w3.org/XML/1998/namespace", "lang")


@dataclass(frozen=True)
class XmpField:
    prefix: str
    local: str
    namespace: str
    separator: str = ""
    """What joins the levels of a path, in the fields that are lists of paths."""
    container: str = "Bag"

    @property
    def name(self) -> Name:
        return name_in(self.namespace, self.local)


SUBJECT = XmpField("dc", "subject", "http://purl.org/dc/elements/1.1/")
LIGHTROOM = XmpField("lr", "hierarchicalSubject", "http://ns.adobe.com/lightroom/1.0/", "|")
DIGIKAM = XmpField("digiKam", "TagsList", "http://www.digikam.org/ns/1.0/", "/", "Seq")
WINDOWS = XmpField("MicrosoftPhoto", "LastKeywordXMP", "http://ns.microsoft.com/photo/1.0/", "/")
MEDIA_PRO = XmpField("mediapro", "CatalogSets", "http://ns.iview-multimedia.com/mediapro/1.0/", "|")
ACDSEE = XmpField("acdsee", "categories", "http://ns.acdsee.com/iptc/1.0/")
MWG = XmpField("mwg-kw", "Keywords", "http://www.metadataworkinggroup.com/schemas/keywords/")
KEYWORD_FIELDS = (SUBJECT, LIGHTROOM, DIGIKAM, WINDOWS, MEDIA_PRO, ACDSEE, MWG)
# Our own field: removed keywords that are still inside the photo, for a new library to ignore.
WITHDRAWN = XmpField("phototagger", "Withdrawn", "urn:phototagger:xmp:1.0/")

MarkedPath = tuple[TagPath, bool]
"""A path in a nested field, and whether the photo carries it."""


class Packet:
    """A parsed XMP packet. `data` is its text in UTF-8, which the elements' offsets refer to."""

    def __init__(self, data: bytes) -> None:
        data = _as_utf8(data).lstrip()
        end = len(data.rstrip(b"\0 \t\r\n"))
        self.data = data[:end] + data[end:].replace(b"\0", b"")  # Some cameras pad with zeros.
        root = parse_xml(self.data)
        graphs = list(root.find(name_in(RDF, "RDF")))
        if not graphs and root.name[0] != "adobe:ns:meta":
            raise UnreadableFile("The file is XML, but not XMP.")
        self.descriptions = [child for graph in graphs for child in graph.children]

    def places(self, field: XmpField) -> Iterator[tuple[Element, Element | None]]:
        """Yield each description that has a field, with its element (None for an attribute)."""
        for description in self.descriptions:
            if field.name in description.attributes:
                yield description, None
            for child in description.children:
                if child.name == field.name:
                    yield description, child

    def values(self, field: XmpField) -> list[str]:
        """Return the items of a list, or the one value of a simple field."""
        values = []
        for description, element in self.places(field):
            if element is None:
                values.append(description.attributes[field.name])
            else:
                items = _items(element) or [element]
                values += [_member_text(item, name_in(RDF, "value")) or item.text for item in items]
        return [value for value in values if value.strip()]

    def languages(self, field: XmpField) -> dict[str, str]:
        """Return the texts of a field by language, the default first. Any may be empty."""
        items = (item for _, element in self.places(field) if element for item in _items(element))
        texts = {
            item.attributes[LANGUAGE]: item.text for item in items if LANGUAGE in item.attributes
        }
        return dict(sorted(texts.items(), key=lambda each: each[0] != "x-default"))

    def text(self, field: XmpField) -> str:
        """Return a field's text in the default language, or else its first value."""
        return next(iter(self.languages(field).values() or self.values(field)), "").strip()

    def branches(self, field: XmpField) -> list[MarkedPath]:
        """Return every path in `ACDSEE` or `MWG`, parents first."""
        if field is ACDSEE:
            # digiKam leaves a name's ampersand unescaped in this XML within XML.
            texts = (re.sub(r"&(?!#?\w+;)", "&amp;", text) for text in self.values(field))
            roots = (parse_xml(text.strip().encode()) for text in texts)
            return [branch for root in roots for branch in _categories(root, ())]
        structures = (element for _description, element in self.places(field) if element)
        return [branch for each in structures for branch in _mwg_keywords(each, "Hierarchy", ())]

    def withdrawn(self) -> list[TagPath]:
        return [parse_tag(text) for text in self.values(WITHDRAWN)]

    def keywords(self) -> Keywords:
        """Return what all the keyword fields hold."""

        def paths(*fields: XmpField) -> list[TagPath]:
            return [clean_path(text.split(f.separator)) for f in fields for text in self.values(f)]

        nested = [path for f in (MWG, ACDSEE) for path, applied in self.branches(f) if applied]
        return Keywords(
            paths(LIGHTROOM, MEDIA_PRO) + nested, paths(DIGIKAM, WINDOWS), self.values(SUBJECT)
        )


def _as_utf8(data: bytes) -> bytes:
    if json.detect_encoding(data).startswith("utf-8"):
        declared = re.match(rb"<\?xml[^>]*encoding=.(iso-8859-1|windows-1252)", data, re.IGNORECASE)
        if not declared:
            return data
    return re.sub(r"\A<\?xml\s[^>]*>", "", decode_text(data)).encode("utf-8", "surrogatepass")


def _items(element: Element) -> list[Element]:
    return list(element.find(name_in(RDF, "li")))


def _members(structure: Element) -> Element:
    """Return the element that holds a structure's fields: RDF allows a description in between."""
    inner = (child for child in structure.children if child.name == name_in(RDF, "Description"))
    return next(inner, structure)


def _member_text(structure: Element, name: Name) -> str:
    members = _members(structure)
    texts = (child.text for child in members.children if child.name == name)
    return next(texts, members.attributes.get(name, ""))


def _categories(parent: Element, above: TagPath) -> Iterator[MarkedPath]:
    for category in parent.children:
        path = clean_path((*above, category.text))
        yield path, category.attributes.get(("", "Assigned"), "1") == "1"
        yield from _categories(category, path)


def _mwg_keywords(structure: Element, member: str, above: TagPath) -> Iterator[MarkedPath]:
    for child in _members(structure).children:
        if child.name == name_in(MWG.namespace, member):
            for item in _items(child):
                path = clean_path((*above, _member_text(item, name_in(MWG.namespace, "Keyword"))))
                below = list(_mwg_keywords(item, "Children", path))
                applied = _member_text(item, name_in(MWG.namespace, "Applied")).strip().lower()
                yield path, applied == "true" if applied else not below
                yield from below
