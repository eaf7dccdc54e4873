"""Reading the fields of an XMP packet."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath, parse_tag, tidy_path
from phototagger.media.keywords.fields import KeywordFields
from phototagger.media.keywords.people import PEOPLE_MARKS, people_in, pets_in
from phototagger.media.rdf import RDF as RDF
from phototagger.media.rdf import items_of, member_items, member_text, texts_of
from phototagger.media.text import decode_text
from phototagger.media.xml_tree import Element, Name, mend_characters, name_in, parse_xml

MAX_XMP_BYTES = 50_000_000
# What is left of a longer packet, or of a camera's memory, but not a second packet.
_LITTER = re.compile(rb"(<\?xpacket end=.{3,4}\?>)(?!.*<rdf:RDF).+", re.DOTALL)
LANGUAGE = name_in("http://www.w3.org/XML/1998/namespace", "lang")


@dataclass(frozen=True)
class XmpField:
    prefix: str
    local: str
    namespace: str
    separator: str = ""
    """What joins the levels of a path, in the fields that are lists of paths."""
    container: str = "Bag"

    @cached_property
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
DARKTABLE = "http://darktable.sf.net/"
_DARKTABLE_VERSION = XmpField("darktable", "xmp_version", DARKTABLE)

_OURS = "urn:phototagger:xmp:1.0/"
# Removed keywords that are still inside the photo, for a new library to ignore.
WITHDRAWN = XmpField("phototagger", "Withdrawn", _OURS)
# What our last write did, as `KeywordFields` describes.
WRITTEN = XmpField("phototagger", "WrittenKeywords", _OURS)
HEADINGS = XmpField("phototagger", "HeadingKeywords", _OURS)
NOT_KEYWORDS = XmpField("phototagger", "PeopleNotKeywords", _OURS)
WRITTEN_REGIONS = XmpField("phototagger", "WrittenRegions", _OURS)

MarkedPath = tuple[TagPath, bool]
"""A path in a nested field, and whether the photo carries it."""


class Packet:
    """A parsed XMP packet. `data` is its text in UTF-8, which the elements' offsets refer to."""

    def __init__(self, data: bytes) -> None:
        data = _as_utf8(data).lstrip()
        end = len(data.rstrip(b"\0 \t\r\n"))
        self.data = data[:end] + data[end:].replace(b"\0", b"")  # Some cameras pad with zeros.
        try:
            root = parse_xml(self.data)
        except UnreadableFile:
            self.data = mend_characters(_LITTER.sub(rb"\1", self.data))
            root = parse_xml(self.data)
        graphs = list(root.find(name_in(RDF, "RDF")))
        if not graphs and root.name[0] != "adobe:ns:meta":
            raise UnreadableFile("The file is XML, but not XMP.")
        self.descriptions = [child for graph in graphs for child in graph.children]
        self._places: dict[Name, list[tuple[Element, Element | None]]] = defaultdict(list)
        for description in self.descriptions:
            for name in description.attributes:
                self._places[name].append((description, None))
            for child in description.children:
                self._places[child.name].append((description, child))

    def places(self, field: XmpField) -> Iterator[tuple[Element, Element | None]]:
        """Yield each description that has a field, with its element (None for an attribute)."""
        return iter(self._places.get(field.name, ()))

    def has(self, field: XmpField) -> bool:
        return field.name in self._places

    def values(self, field: XmpField) -> list[str]:
        """Return the items of a list, or the one value of a simple field."""
        values = []
        for description, element in self.places(field):
            values += texts_of(element) if element else [description.attributes[field.name]]
        return [value for value in values if value.strip()]

    def languages(self, field: XmpField) -> dict[str, str]:
        """Return the texts of a field by language, the default first. Any may be empty."""
        items = (item for _, element in self.places(field) if element for item in items_of(element))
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
            roots = (parse_xml(mend_characters(text.strip().encode())) for text in texts)
            return [branch for root in roots for branch in _categories(root, ())]
        structures = (element for _description, element in self.places(field) if element)
        return [branch for each in structures for branch in _mwg_keywords(each, "Hierarchy", ())]

    def paths(self, field: XmpField) -> list[TagPath]:
        """Return the paths that a keyword field gives the photo."""
        if field.separator:
            paths = [tidy_path(text.split(field.separator)) for text in self.values(field)]
        else:
            paths = [path for path, is_applied in self.branches(field) if is_applied]
        return list(filter(None, paths))

    def tags(self, field: XmpField) -> list[TagPath]:
        """Return the tags in one of our own fields."""
        tags = []
        for text in self.values(field):
            with suppress(PhototaggerError):
                tags.append(parse_tag(text))
        return tags

    def withdrawn(self) -> list[TagPath]:
        return self.tags(WITHDRAWN)


parsed = lru_cache(maxsize=4)(Packet)
"""For reading. A photo's keywords, fields and faces are all in the same few packets."""


def has_keywords(data: bytes) -> bool:
    """Say, without parsing it, whether a packet may have keywords or people."""
    marks = (f":{field.local}".encode() for field in (*KEYWORD_FIELDS, WRITTEN))
    return any(mark in data for mark in (*PEOPLE_MARKS, *marks))


def keyword_fields(packets: Sequence[Packet]) -> KeywordFields:
    """Return what the keyword fields of a file's packets hold."""

    def has(field: XmpField) -> bool:
        return any(packet.has(field) for packet in packets)

    def values(field: XmpField) -> list[str]:
        return [value for packet in packets for value in packet.values(field)]

    def paths(field: XmpField) -> list[TagPath]:
        return [path for packet in packets for path in packet.paths(field)]

    return KeywordFields(
        subject=values(SUBJECT) if has(SUBJECT) else None,
        lightroom=paths(LIGHTROOM),
        exact=[paths(MEDIA_PRO), paths(MWG), paths(ACDSEE)],
        slashed=[paths(DIGIKAM), paths(WINDOWS)],
        pets=[name for packet in packets for name in pets_in(packet.descriptions)],
        people=[name for packet in packets for name in people_in(packet.descriptions)],
        saved_by_darktable=has(_DARKTABLE_VERSION),
        written=[tag for packet in packets for tag in packet.tags(WRITTEN)],
        headings=[tag for packet in packets for tag in packet.tags(HEADINGS)],
        not_keywords=values(NOT_KEYWORDS),
    )


def _as_utf8(data: bytes) -> bytes:
    if json.detect_encoding(data).startswith("utf-8"):
        declared = re.match(rb"<\?xml[^>]*encoding=.(iso-8859-1|windows-1252)", data, re.IGNORECASE)
        if not declared:
            return data
    return re.sub(r"\A<\?xml\s[^>]*>", "", decode_text(data)).encode("utf-8", "surrogatepass")


def _categories(parent: Element, above: TagPath) -> Iterator[MarkedPath]:
    for category in parent.children:
        path = tidy_path((*above, category.text))
        yield path, category.attributes.get(("", "Assigned"), "1") == "1"
        yield from _categories(category, path)


def _mwg_keywords(structure: Element, member: str, above: TagPath) -> Iterator[MarkedPath]:
    for item in member_items(structure, member):
        path = tidy_path((*above, member_text(item, "Keyword")))
        below = list(_mwg_keywords(item, "Children", path))
        applied = member_text(item, "Applied").lower()
        yield path, applied == "true" if applied else not below
        yield from below
