"""The regions that programs draw around faces, in the forms of MWG, Microsoft and ACDSee."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phototagger.media.rdf import elements_named, member_items, member_text
from phototagger.media.xml_tree import Element, name_in

# The field, its list of regions, and the member of a region that names it.
_FORMS = (
    ("http://www.metadataworkinggroup.com/schemas/regions/", "Regions", "RegionList", "Name"),
    ("http://ns.microsoft.com/photo/1.2/", "RegionInfo", "Regions", "PersonDisplayName"),
    ("http://ns.acdsee.com/regions/", "Regions", "RegionList", "Name"),
)
_FACES = ("face", "pet", "")  # Not Focus or BarCode. Microsoft's regions have no type.


class FaceRegion(NamedTuple):
    name: str
    """Empty if nobody has said whose face it is."""
    element: Element


def face_regions(descriptions: Sequence[Element]) -> Iterator[FaceRegion]:
    for namespace, field, regions, naming in _FORMS:
        for structure in elements_named(descriptions, name_in(namespace, field)):
            for region in member_items(structure, regions):
                if member_text(region, "Type").lower() in _FACES:
                    # ACDSee keeps a name that it suggested, and that its user turned down.
                    is_denied = member_text(region, "NameAssignType").lower() == "denied"
                    yield FaceRegion("" if is_denied else member_text(region, naming), region)
