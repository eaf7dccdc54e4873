"""The people that an XMP packet names apart from its keywords."""

from collections.abc import Sequence

from phototagger.media.rdf import elements_named, items_of, member_text, texts_of
from phototagger.media.regions.forms import PLACEHOLDER, face_regions
from phototagger.media.xml_tree import Element, name_in

PEOPLE_MARKS = (b":RegionList", b":PersonDisplayName", b":PersonInImage")
"""A packet that has none of these names nobody."""

_IPTC = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
_PERSON, _DETAILS, _REGION = (
    name_in(_IPTC, local) for local in ("PersonInImage", "PersonInImageWDetails", "ImageRegion")
)


def pets_in(descriptions: Sequence[Element]) -> list[str]:
    regions = face_regions(descriptions)
    return [each.name for each in regions if member_text(each.element, "Type").lower() == "pet"]


def people_in(descriptions: Sequence[Element]) -> list[str]:
    names = [region.name for region in face_regions(descriptions)]
    regions = (item for each in elements_named(descriptions, _REGION) for item in items_of(each))
    holders = [*descriptions, *regions]
    listed = [text for each in elements_named(holders, _PERSON) for text in texts_of(each)]
    listed += [each.attributes.get(_PERSON, "") for each in holders]
    names += [name.strip() for text in listed for name in text.split(";")]
    for each in elements_named(holders, _DETAILS):
        names += [member_text(person, "PersonName") for person in items_of(each)]
    return [name for name in names if name and not PLACEHOLDER.fullmatch(name)]
