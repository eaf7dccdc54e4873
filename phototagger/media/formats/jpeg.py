"""JPEG. Keywords are spliced in, minding what points at the data after the picture."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from phototagger.media.binary import Content, Directory, Part, Splice, splice
from phototagger.media.embed.edit import SIGNED, CannotEmbed, KeywordEdit
from phototagger.media.embed.legacy import digest_matches, edit_exif, edit_resources
from phototagger.media.embed.xmp import edit_embedded_packet
from phototagger.media.formats.format import Format, stretches

APP1, START_OF_SCAN = b"\xe1", b"\xda"
_EXTENDED_XMP = APP1, b"http://ns.adobe.com/xmp/extension/\0"
_XMP = APP1, b"http://ns.adobe.com/xap/1.0/\0"
_EXIF = APP1, b"Exif\0\0"
_PHOTOSHOP = b"\xed", b"Photoshop 3.0\0"
_MPF = b"\xe2", b"MPF\0"
_SIGNED = b"\xeb", b"JP"
_MP_ENTRIES = 0xB002
_MAX_BODY = 65533
# Motion photos and Samsung's additions are found by counting back from the end of the file.
_COUNTED_FROM_THE_END = (b"MicroVideoOffset", b"Container:Directory")

Label = tuple[bytes, bytes]


def jpeg_segments(content: Content) -> Iterator[Part]:
    """Yield the segments up to and including the header of the first scan."""
    position = 2
    while 0 <= (position := content.find(b"\xff", position)) <= len(content) - 4:
        marker = content[position + 1 : position + 2]
        if marker in b"\xff\x00\x01" or b"\xd0" <= marker <= b"\xd8":  # These have no length.
            position += 1
            continue
        end = position + 2 + int.from_bytes(content[position + 2 : position + 4])
        yield Part(marker, position, position + 4, end)
        if marker == START_OF_SCAN:
            return
        position = end


def _picture(content: Content) -> Iterator[bytes]:
    spans = []
    for segment in jpeg_segments(content):
        if segment.kind == START_OF_SCAN:
            # What follows the end of the image, such as a gain map or a video, has metadata too.
            end = content.find(b"\xff\xd9", segment.end)
            spans.append((segment.start, end if end >= 0 else len(content)))
        elif segment.kind < b"\xe0":
            spans.append((segment.start, segment.end))
    return stretches(content, spans)


def _extended_xmp(content: Content) -> tuple[bytes, list[bytes]]:
    pieces = defaultdict(list)
    for segment in _find(content, _EXTENDED_XMP):
        piece = content[segment.body : segment.end]  # A digest, the length, an offset, the text.
        pieces[piece[:32]].append((piece[36:40], piece[40:]))
    return b"", [b"".join(text for _offset, text in sorted(each)) for each in pieces.values()]


def jpeg_digest_matches(content: Content) -> bool | None:
    return digest_matches(b"".join(content[p.body : p.end] for p in _find(content, _PHOTOSHOP)))


def _embed(data: bytes, edit: KeywordEdit) -> bytes:
    segments = list(jpeg_segments(data))
    if not segments or segments[-1].kind != START_OF_SCAN:
        raise CannotEmbed("The JPEG file is damaged.")
    if any(b"c2pa" in data[part.body : part.end] for part in _find(data, _SIGNED)):
        raise CannotEmbed(SIGNED)

    changes = [
        (part.start, part.end, _segment(kind, editor(data[part.body : part.end], edit)))
        for kind, editor in ((_EXIF, edit_exif), (_PHOTOSHOP, edit_resources))
        for part in _find(data, kind)
    ]
    packets = _find(data, _XMP)
    if len(packets) > 1:
        raise CannotEmbed("The file has more than one XMP packet.")
    # JFIF and EXIF must stay in front.
    place = next(part.start for part in segments if part.kind not in (b"\xe0", APP1))
    old = packets[0] if packets else Part(APP1, place, place, place)
    packet = edit_embedded_packet(data[old.body : old.end], edit, _MAX_BODY - len(_XMP[1]))
    changes.append((old.start, old.end, _segment(_XMP, packet)))

    if any(len(new) != end - start for start, end, new in changes):
        _check_trailer_can_move(data, segments[-1], packet)
        changes += _moved_index(data, changes)
    edited = splice(data, changes)
    if _further_images(edited) != _further_images(data):
        raise CannotEmbed("The file's gain map or further images would be harmed.")
    return edited


def _find(data: Content, kind: Label) -> list[Part]:
    """Return the segments of a kind, with bodies that start after the label."""
    marker, label = kind
    return [
        part._replace(body=part.body + len(label))
        for part in jpeg_segments(data)
        if part.kind == marker and data[part.body : part.end].startswith(label)
    ]


def _segment(kind: Label, body: bytes) -> bytes:
    marker, label = kind
    if len(label + body) > _MAX_BODY:
        raise CannotEmbed("The keywords do not fit in the 64 KB that a JPEG has for them.")
    return b"\xff" + marker + (len(label + body) + 2).to_bytes(2) + label + body


def _index(data: bytes) -> tuple[Part, Directory, struct.Struct] | None:
    """Return the Multi-Picture Format segment, its directory and the form of its entries."""
    for part in _find(data, _MPF):
        directory = Directory(data[part.body : part.end])
        return part, directory, struct.Struct(f"{directory.byte_order}4sII4s")
    return None


def _image_spans(data: bytes) -> list[tuple[int, int]]:
    if not (index := _index(data)):
        return []
    part, directory, entry = index
    entries = entry.iter_unpack(directory.value(_MP_ENTRIES))
    return [(part.body + at, part.body + at + size) for _, size, at, _ in entries if at]


def _further_images(data: bytes) -> list[bytes]:
    return [data[start:end] for start, end in _image_spans(data)]


def _moved_index(data: bytes, changes: list[Splice]) -> list[Splice]:
    """Return the change that keeps the index true. Its offsets count from its own start."""
    if not (index := _index(data)):
        return []
    part, directory, entry = index
    growth = sum(len(new) - (end - start) for start, end, new in changes)
    shift = sum(len(new) - (end - start) for start, end, new in changes if start >= part.end)
    entries = b"".join(
        entry.pack(kind, size + growth if size and not at else size, at and at + shift, links)
        for kind, size, at, links in entry.iter_unpack(directory.value(_MP_ENTRIES))
    )
    return [(part.body, part.end, directory.with_values({_MP_ENTRIES: entries}))]


def _check_trailer_can_move(data: bytes, scan: Part, xmp: bytes) -> None:
    """Refuse if something may point at the data after the picture by an offset unknown to us."""
    if (end := data.find(b"\xff\xd9", scan.end)) < 0:
        return
    spans = _image_spans(data)
    unlisted = splice(data, [(0, end + 2, b""), *((start, stop, b"") for start, stop in spans)])
    is_known = data.endswith(b"SEFT") or any(mark in xmp for mark in _COUNTED_FROM_THE_END)
    # A maker note may point at a listed preview too, or at Sony's 32-byte header before it.
    orders: tuple[Literal["big", "little"], ...] = ("big", "little")
    is_pointed_at = any(
        (start - exif.body - header).to_bytes(4, order, signed=True) in data[exif.body : exif.end]
        for exif in _find(data, _EXIF)
        for start, _stop in spans
        for header in (0, 32)
        for order in orders
    )
    if is_pointed_at or (unlisted.strip(b"\0\xff") and not is_known):
        raise CannotEmbed("The file has a camera's own data after the picture, which cannot move.")


JPEG = Format(
    "JPEG", "jpg jpeg jpe jfif", rb"\xff\xd8\xff", "JPEG", _picture, _extended_xmp, embed=_embed
)
