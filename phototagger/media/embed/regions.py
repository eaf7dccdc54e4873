"""Splicing face regions into an XMP packet. Whatever else a region holds stays as it is."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError
from phototagger.core.files import Maker
from phototagger.media.binary import Splice, splice
from phototagger.media.rdf import RDF, body_of, items_of, member_text, members
from phototagger.media.regions import Region
from phototagger.media.regions.forms import MWG_FORM, FaceRegion, region_fields
from phototagger.media.regions.frame import Frame
from phototagger.media.regions.naming import FaceNames, Renaming, renaming
from phototagger.media.regions.placing import Receipt, placed
from phototagger.media.xml_tree import Element, attribute_span, name_in
from phototagger.media.xmp import Packet

_NAMESPACES = {
    "rdf": RDF,
    "mwg-rs": MWG_FORM.namespace,
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
}
# They point at the person whom the region named before.
_CONTACTS = "PersonEmailDigest", "PersonLiveIdCID", "PersonSourceID"

_FIELD = '\n   <mwg-rs:Regions rdf:parseType="Resource">\n   </mwg-rs:Regions>'
_SIZE = '\n    <mwg-rs:AppliedToDimensions stDim:w="{}" stDim:h="{}" stDim:unit="pixel"/>'
_LIST = "\n    <mwg-rs:RegionList>\n     <rdf:Bag>{}\n     </rdf:Bag>\n    </mwg-rs:RegionList>"
_ITEM = """
      <rdf:li rdf:parseType="Resource">
       <mwg-rs:Name>{}</mwg-rs:Name>
       <mwg-rs:Type>Face</mwg-rs:Type>
       <mwg-rs:Area stArea:x="{:.6f}" stArea:y="{:.6f}" stArea:w="{:.6f}" stArea:h="{:.6f}"
        stArea:unit="normalized"/>
      </rdf:li>"""


class RegionEdit(NamedTuple):
    """A change to the regions of one source."""

    known: FaceNames
    frame: Frame
    carried: Sequence[Packet] = ()
    """The photo's packets, whose regions a sidecar that has none takes first."""
    overrules: bool = False
    """Whether even an empty list is kept, or the regions inside the photo would count again."""
    added: Sequence[Region] = ()

    def changes(self, packets: Sequence[Packet]) -> Renaming:
        outlines = [each.outline for packet in packets for each in placed(packet, self.frame)]
        return renaming(outlines, self.known)

    def of(self, packets: Sequence[Packet]) -> "RegionEdit | None":
        """Return the edit for a source with these packets, unless it would change nothing."""
        is_silent = not any(any(region_fields(packet.descriptions)) for packet in packets)
        carried = self.carried if is_silent else ()
        changes = self.changes([*packets, *carried])
        edit = self._replace(carried=carried, added=changes.added)
        return edit if changes or (is_silent and self.overrules) else None

    def verify(self, packets: Sequence[Packet]) -> None:
        if self.changes(packets):
            raise PhototaggerError("The face regions would not read back as they were written.")


def edit_regions(packet: Packet, edit: RegionEdit) -> tuple[Packet, list[Receipt]]:
    """Return the packet with its regions edited, and the receipts that it is to have."""
    copies = None
    if edit.carried:
        originals = (each.receipt for one in edit.carried for each in placed(one, edit.frame))
        copies = [
            r._replace(maker=Maker.COPIED) if r.maker == Maker.OTHER else r for r in originals
        ]
        packet = _appended(packet, packet.descriptions[0], _copied_fields(edit.carried))
    found = placed(packet, edit.frame, copies)
    names = renaming([each.outline for each in found], edit.known).names
    receipts, changes = [], list[Splice]()
    for at, (_, region, receipt) in enumerate(found):
        if at in names:
            maker = Maker.NAMED if receipt.maker == Maker.OTHER else receipt.maker
            receipt = receipt._replace(name=names[at], maker=maker)
            if maker == Maker.DRAWN and not receipt.name:
                changes.append(_deletion(packet.data, region.element))
                continue
            changes += _named(packet.data, region, receipt.name)
        if receipt.maker != Maker.NAMED or receipt.name != receipt.former:
            receipts.append(receipt)
    drawn = [
        Receipt(Maker.DRAWN, MWG_FORM.label, name, "", edit.frame.stored(box), edit.frame.size)
        for box, name in edit.added
    ]
    packet = Packet(splice(packet.data, changes))
    if changes and (field := _mwg_field(packet)) and not items_of(field):
        packet = Packet(splice(packet.data, [_deletion(packet.data, field)]))
    if drawn or (edit.overrules and not any(region_fields(packet.descriptions))):
        packet = _with_items(packet, "".join(map(_item, drawn)), edit.frame)
    if changes or drawn:
        packet = _named_first(packet)
    return packet, [each for each in receipts + drawn if each.maker != Maker.OTHER]


def _copied_fields(packets: Iterable[Packet]) -> str:
    """Return the first field of each form, declaring the prefixes that it had from around it."""
    texts: dict[str, str] = {}
    for packet in packets:
        for form, field in region_fields(packet.descriptions):
            text = packet.data[field.start : field.end].decode()
            tag = packet.data[field.start : field.content_start].decode()
            used = {p: uri for p, uri in field.prefixes.items() if p and f"{p}:" in text}
            lacking = {p: uri for p, uri in used.items() if not re.search(rf"xmlns:{p}\s*=", tag)}
            texts.setdefault(form.label, f"\n   {_declaring(text, lacking)}")
    return "".join(texts.values())


def _named(data: bytes, region: FaceRegion, name: str) -> Iterator[Splice]:
    """Yield the changes that give a region a name, or with "" take its name away."""
    body, form, text = body_of(region.element), region.form, _escaped(name)
    for local in form.naming, *_CONTACTS:
        yield from (_deletion(data, element) for element in members(body, local))
        for attribute in (each for each in body.attributes if each[1] == local):
            yield *attribute_span(data, body, attribute), b""
    if not name:
        return
    inner = (each for outer in (body, *body.children) for each in outer.prefixes.items())
    own = (p for p, uri in inner if p and name_in(uri, "") == name_in(form.members, ""))
    prefix = next(own, form.label)
    member = f"{prefix}:{form.naming}"
    declared = "" if prefix in body.prefixes else f' xmlns:{prefix}="{form.members}"'
    if name_in(RDF, "parseType") in body.attributes:
        at, new = body.content_start, f"<{member}{declared}>{text}</{member}>"
    else:
        at, new = (
            body.start + len(f"<{body.written_name}".encode()),
            f'{declared} {member}="{text}"',
        )
    yield at, at, new.encode()


def _item(drawn: Receipt) -> str:
    left, top, right, bottom = drawn.area
    centre = (left + right) / 2, (top + bottom) / 2
    return _ITEM.format(_escaped(drawn.name), *centre, right - left, bottom - top)


def _with_items(packet: Packet, items: str, frame: Frame) -> Packet:
    """Add to MWG's list, making whatever of it is not there."""
    if not (field := _mwg_field(packet)):
        packet = _extended(packet, packet.descriptions[0], _FIELD)
    elif not any(members(field, "AppliedToDimensions")):
        packet = _extended(packet, body_of(field), _SIZE.format(*frame.size))
    elif bag := _mwg_list(packet):
        return _extended(packet, bag, items)
    else:
        return _extended(packet, body_of(field), _LIST.format(items))
    return _with_items(packet, items, frame)


def _named_first(packet: Packet) -> Packet:
    """digiKam reads MWG's list only as far as the first region without a name."""
    items = bag.children if (bag := _mwg_list(packet)) else []
    ordered = sorted(items, key=lambda item: not member_text(item, "Name"))
    moves = zip(items, (packet.data[item.start : item.end] for item in ordered), strict=True)
    return Packet(splice(packet.data, [(item.start, item.end, new) for item, new in moves]))


def _mwg_field(packet: Packet) -> Element | None:
    return next((its for form, its in region_fields(packet.descriptions) if form is MWG_FORM), None)


def _mwg_list(packet: Packet) -> Element | None:
    lists = members(field, MWG_FORM.listing) if (field := _mwg_field(packet)) else ()
    return next((bag for each in lists for bag in each.children), None)


def _extended(packet: Packet, parent: Element, text: str) -> Packet:
    """Append elements of ours in the packet's own prefixes: given two, exiv2 reads nothing."""
    undeclared = {}
    for usual, namespace in _NAMESPACES.items():
        bound = re.search(rf"""xmlns:([\w.-]+)\s*=\s*["']{namespace}["']""", packet.data.decode())
        prefix = bound[1] if bound else usual
        # A name is between tags, where this cannot match.
        text, uses = re.subn(rf"(?<=[</ ]){usual}:(?=[^<>]*>)", f"{prefix}:", text)
        if uses and parent.prefixes.get(prefix) != namespace:
            undeclared[prefix] = namespace
    indent = text[: text.find("<")]
    outermost = re.sub(
        rf"(?<={indent})<[\w.:-]+", lambda start: _declaring(start[0], undeclared), text
    )
    return _appended(packet, parent, outermost if text else "")


def _appended(packet: Packet, parent: Element, text: str) -> Packet:
    if parent.end == parent.content_start:  # It closes itself.
        change = parent.end - 2, parent.end, f">{text}</{parent.written_name}>".encode()
    else:
        last = len(packet.data[: parent.content_end].rstrip())
        change = last, last, text.encode()
    return Packet(splice(packet.data, [change]))


def _declaring(element: str, namespaces: dict[str, str]) -> str:
    declared = "".join(f' xmlns:{p}="{_escaped(uri)}"' for p, uri in namespaces.items())
    return re.sub(r"\A<[^\s/>]+", lambda start: start[0] + declared, element)


def _escaped(text: str) -> str:
    """An apostrophe stays as it is: exiv2, and so digiKam, reads `&#x27;` as a space."""
    return html.escape(text, quote=False).replace('"', "&quot;")


def _deletion(data: bytes, element: Element) -> Splice:
    return len(data[: element.start].rstrip()), element.end, b""
