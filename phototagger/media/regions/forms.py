"""The regions that programs draw around faces, in the forms of MWG, Microsoft and ACDSee."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phototagger.media.rdf import elements_named, member_items, member_text
from phototagger.media.xml_tree import Element, name_in

REGION_MARKS = (b":Regions", b":RegionInfo")
"""A packet that has none of these has no regions."""

_FACES = ("face", "pet", "")  # Not Focus or BarCode. Microsoft's regions have no type.
# What stands for a face without a name. Picasa writes a contact's number, or all ones.
PLACEHOLDER = re.compile(r"unknown( person)?|unnamed|unconfirmed|ignored|[0-9a-f]{16}", re.I)


class RegionForm(NamedTuple):
    label: str
    namespace: str
    field: str
    listing: str
    naming: str
    """The member of a region that names it."""
    members: str
    """The namespace of that."""


_MWG = "http://www.metadataworkinggroup.com/schemas/regions/"
_MP, _ACDSEE = "http://ns.microsoft.com/photo/1.2/", "http://ns.acdsee.com/regions/"
MWG_FORM = RegionForm("mwg-rs", _MWG, "Regions", "RegionList", "Name", _MWG)
MP_FORM = RegionForm("MPReg", _MP, "RegionInfo", "Regions", "PersonDisplayName", f"{_MP}t/Region#")
ACDSEE_FORM = RegionForm("acdsee-rs", _ACDSEE, "Regions", "RegionList", "Name", _ACDSEE)


class FaceRegion(NamedTuple):
    name: str
    """Empty if nobody has said whose face it is."""
    element: Element
    form: RegionForm
    structure: Element
    """The field that lists it."""


def region_fields(descriptions: Sequence[Element]) -> Iterator[tuple[RegionForm, Element]]:
    for form in MWG_FORM, MP_FORM, ACDSEE_FORM:
        for structure in elements_named(descriptions, name_in(form.namespace, form.field)):
            yield form, structure


def face_regions(descriptions: Sequence[Element]) -> Iterator[FaceRegion]:
    for form, structure in region_fields(descriptions):
        for region in member_items(structure, form.listing):
            if member_text(region, "Type").lower() in _FACES:
                name = member_text(region, form.naming)
                # ACDSee keeps a name that it suggested, and that its user turned down.
                is_denied = member_text(region, "NameAssignType").lower() == "denied"
                is_named = not (is_denied or PLACEHOLDER.fullmatch(name))
                yield FaceRegion(name if is_named else "", region, form, structure)
