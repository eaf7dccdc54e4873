"""Splicing new fields into an XMP packet."""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import TagPath, format_tag, tidy_path
from phototagger.media.binary import Splice, splice
from phototagger.media.embed.details import detail_contents
from phototagger.media.embed.edit import KeywordEdit
from phototagger.media.embed.regions import edit_regions
from phototagger.media.keywords.names import has_bar
from phototagger.media.keywords.people import people_in
from phototagger.media.rdf import RDF
from phototagger.media.regions.forms import region_fields
from phototagger.media.xml_tree import Element, Name, attribute_span
from phototagger.media.xmp import (
    ACDSEE,
    DIGIKAM,
    HEADINGS,
    KEYWORD_FIELDS,
    LIGHTROOM,
    MWG,
    NOT_KEYWORDS,
    SUBJECT,
    WITHDRAWN,
    WRITTEN,
    WRITTEN_REGIONS,
    Packet,
    XmpField,
)

EMPTY_PACKET = f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{RDF}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
""".encode()

_SPARE_BYTES = 2000

_escape = partial(html.escape, quote=False)


def edit_packet(data: bytes, edit: KeywordEdit, withdrawn: Sequence[TagPath] = ()) -> bytes:
    """Return the packet with its keywords, rating, caption and face regions edited."""
    packet = Packet(data)
    if not packet.descriptions:
        packet = Packet(EMPTY_PACKET)
    before, records = packet, {}
    if edit.regions:
        packet, receipts = edit_regions(packet, edit.regions)
        records[WRITTEN_REGIONS] = [*map(str, receipts)]
    records |= _records(edit, withdrawn, before, packet)
    fields = KEYWORD_FIELDS if edit.changes_tags else ()
    contents = {f: lines for f in fields if (lines := _new_content(packet, f, edit)) is not None}
    contents |= detail_contents(packet, edit.details)
    contents |= {field: _list(field, items) for field, items in records.items()}
    edited = splice(packet.data, _changes(packet, contents))
    names = {field.name for field in contents}
    for each in (before, packet) if edit.regions else ():
        names |= {field.name for _, field in region_fields(each.descriptions)}
    if _all_else(Packet(edited), names) != _all_else(before, names):
        raise PhototaggerError("The XMP cannot be changed without harm to its other fields.")
    return edited


def edit_embedded_packet(data: bytes, edit: KeywordEdit, limit: int = 2**31) -> bytes:
    """Edit or create a photo's packet. Its padding shrinks, so that its size seldom changes."""
    edited = edit_packet(data if data.strip(b"\0 \t\r\n") else EMPTY_PACKET, edit)
    body, mark, end = edited.rpartition(b"<?xpacket end=")
    body, trailer = (body.rstrip(), mark + end.rstrip()) if mark else (end.rstrip(), b"")
    needed = len(body) + len(trailer)
    size = len(data) if needed <= len(data) else min(needed + _SPARE_BYTES, limit)
    padding = b"\n".ljust(100) * (size // 100 + 1)
    return body + padding[: max(0, size - needed)] + trailer


def _records(
    edit: KeywordEdit, withdrawn: Sequence[TagPath], before: Packet, after: Packet
) -> dict[XmpField, list[str]]:
    """Return the items of our own fields, by which a later reading tells what was removed."""
    records = {WITHDRAWN: [format_tag(tidy_path(tag)) for tag in withdrawn]}
    if edit.changes_tags:
        records[WRITTEN] = [format_tag(tag) for tag in edit.tags if tag not in edit.heading_tags]
        records[HEADINGS] = list(map(format_tag, edit.heading_tags))
        was, now = (people_in(each.descriptions) for each in (before, after))
        records[NOT_KEYWORDS] = edit.untagged_people(was, now)
    return records


def _new_content(packet: Packet, field: XmpField, edit: KeywordEdit) -> list[str] | None:
    """Return the lines inside a field: none to delete it, or None to leave it alone."""
    is_needed = field in (SUBJECT, LIGHTROOM, DIGIKAM) or (
        field is MWG and any(map(has_bar, edit.tags))
    )
    if not is_needed and not any(packet.places(field)):
        return None
    if field in (ACDSEE, MWG):
        applied = packet.paths(field)
        if (paths := edit.nested(applied)) == applied:
            return None
        if field is MWG:
            return list(_mwg_keywords("Hierarchy", paths))
        return [_escape(f"<Categories>{_categories(paths)}</Categories>")] if paths else []
    items = packet.values(field)
    new_items = edit.paths(items, field.separator) if field.separator else edit.flat(items)
    return None if new_items == items else _list(field, new_items)


def _list(field: XmpField, items: list[str]) -> list[str]:
    lines = [f" <rdf:li>{_escape(item)}</rdf:li>" for item in items]
    return lines and [f"<rdf:{field.container}>", *lines, f"</rdf:{field.container}>"]


def _changes(packet: Packet, contents: dict[XmpField, list[str]]) -> Iterator[Splice]:
    """Yield the splices that delete each old field and put the new one in the same description."""
    arriving: dict[int, list[XmpField]] = defaultdict(list)
    for field, lines in contents.items():
        places = list(packet.places(field))
        for description, element in places:
            yield _deletion(packet.data, description, element, field)
        if lines:
            arriving[(places[0][0] if places else packet.descriptions[0]).start].append(field)
    for description in packet.descriptions:
        if fields := arriving[description.start]:
            spelled = {_as_spelled(packet, field): contents[field] for field in fields}
            yield from _insertion(packet.data, description, spelled)


def _as_spelled(packet: Packet, field: XmpField) -> XmpField:
    """Use the packet's own prefix, such as `xap`: given two, exiv2 reads none of the packet."""
    elements = (each for outer in packet.descriptions for each in (outer, *outer.children))
    own = (
        p for each in elements for p, uri in each.prefixes.items() if p and uri == field.namespace
    )
    return field if field is MWG else replace(field, prefix=next(own, field.prefix))


def _deletion(
    data: bytes, description: Element, element: Element | None, field: XmpField
) -> Splice:
    if element:
        return len(data[: element.start].rstrip()), element.end, b""
    return *attribute_span(data, description, field.name), b""


def _insertion(
    data: bytes, description: Element, contents: dict[XmpField, list[str]]
) -> list[Splice]:
    declarations, text = {}, ""
    for field, lines in contents.items():
        attributes = ' rdf:parseType="Resource"' if field is MWG else ""
        for prefix, namespace in (("rdf", RDF), (field.prefix, field.namespace)):
            bound = description.prefixes.get(prefix)
            if bound is None:
                declarations[prefix] = f'\n    xmlns:{prefix}="{namespace}"'
            elif bound.rstrip("/") != namespace.rstrip("/"):
                attributes += f' xmlns:{prefix}="{namespace}"'
        name = f"{field.prefix}:{field.local}"
        body = lines[0] if len(lines) == 1 else "\n    ".join(["", *lines]) + "\n   "
        text += f"\n   <{name}{attributes}>{body}</{name}>"
    declared = "".join(declarations.values())
    tag_end = description.content_start
    if description.end == tag_end:  # It closes itself.
        closed = f"{declared}>{text}\n  </{description.written_name}>"
        return [(tag_end - 2, tag_end, closed.encode())]
    last = len(data[: description.content_end].rstrip())
    return [(tag_end - 1, tag_end - 1, declared.encode()), (last, last, text.encode())]


def _branches(paths: list[TagPath]) -> Iterator[tuple[str, bool, list[TagPath]]]:
    """Yield each top name, whether it is itself a path, and the paths below it."""
    groups = defaultdict(list)
    for path in paths:
        groups[path[0]].append(path[1:])
    for name, below in groups.items():
        yield _escape(name), () in below, [path for path in below if path]


def _categories(paths: list[TagPath]) -> str:
    return "".join(
        f'<Category Assigned="{applied:d}">{name}{_categories(below)}</Category>'
        for name, applied, below in _branches(paths)
    )


def _mwg_keywords(member: str, paths: list[TagPath]) -> Iterator[str]:
    if paths:
        yield f"<mwg-kw:{member}><rdf:Bag>"
        for name, applied, below in _branches(paths):
            yield ' <rdf:li rdf:parseType="Resource">'
            yield f"  <mwg-kw:Keyword>{name}</mwg-kw:Keyword>"
            yield f"  <mwg-kw:Applied>{applied}</mwg-kw:Applied>"
            yield from (f"  {line}" for line in _mwg_keywords("Children", below))
            yield " </rdf:li>"
        yield f"</rdf:Bag></mwg-kw:{member}>"


def _all_else(packet: Packet, edited: set[Name]) -> list[object]:
    """Return everything that a packet says, apart from the fields that are edited."""

    def outline(element: Element) -> object:
        return element.name, element.attributes, element.text, list(map(outline, element.children))

    return [
        (
            {name: text for name, text in each.attributes.items() if name not in edited},
            [outline(child) for child in each.children if child.name not in edited],
        )
        for each in packet.descriptions
    ]
