"""JPEG. Keywords are spliced in, minding what points at the data after the picture."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from phototagger.media.binary import Content, Directory, Part, Splice, splice
from phototagger.media.embed.edit import SIGNED, CannotEmbed, KeywordEdit
from phototagger.media.embed.legacy import digest_matches, edit_exif, edit_resources
from phototagger.media.embed.trailer import trailer_pointers
from phototagger.media.embed.xmp import edit_embedded_packet
from phototagger.media.formats.format import Format, stretches
from phototagger.media.xmp import has_keywords

APP1, START_OF_SCAN = b"\xe1", b"\xda"
_EXTENDED_XMP = APP1, b"http://ns.adobe.com/xmp/extension/\0"
_XMP = APP1, b"http://ns.adobe.com/xap/1.0/\0"
_EXIF = APP1, b"Exif\0\0"
_PHOTOSHOP = b"\xed", b"Photoshop 3.0\0"
_MPF = b"\xe2", b"MPF\0"
_SIGNED = b"\xeb", b"JP"
_MP_ENTRIES, _LARGE_THUMBNAIL = 0xB002, 1
_BASELINE_FRAME = b"\xc0"
_MAX_BODY = 65533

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


def jpeg_previews(content: Content) -> list[bytes]:
    """Return the further images that the Multi-Picture Format calls large thumbnails."""
    if not (index := _index(content)):
        return []
    part, directory, entry = index
    return [
        content[part.body + at : part.body + at + size]
        for kind, size, at, _ in entry.iter_unpack(directory.value(_MP_ENTRIES))
        if at and int.from_bytes(kind, directory.order) >> 16 & 0xFF == _LARGE_THUMBNAIL
    ]


def jpeg_top(content: Content, rows: int) -> bytes:
    """Return a JPEG of the first rows of a baseline one, at most about a tenth of them."""
    frame = next(part for part in jpeg_segments(content) if part.kind == _BASELINE_FRAME)
    start, height = content[: frame.body + 1], rows.to_bytes(2)
    return start + height + content[frame.body + 3 : frame.end + len(content) // 4] + b"\xff\xd9"


def _further_xmp(content: Content) -> tuple[bytes, list[bytes]]:
    """Return the extended XMP, and any packet that a program put beside the first."""
    pieces = defaultdict(list)
    for segment in _find(content, _EXTENDED_XMP):
        piece = content[segment.body : segment.end]  # A digest, the length, an offset, the text.
        pieces[piece[:32]].append((piece[36:40], piece[40:]))
    extended = [b"".join(text for _offset, text in sorted(each)) for each in pieces.values()]
    return b"", extended + [content[part.body : part.end] for part in _find(content, _XMP)[1:]]


def jpeg_digest_matches(content: Content) -> bool | None:
    return digest_matches(_resources(content))


def _embed(data: bytes, edit: KeywordEdit) -> bytes:
    segments = list(jpeg_segments(data))
    if not segments or segments[-1].kind != START_OF_SCAN:
        raise CannotEmbed("The JPEG file is damaged.")
    if any(b"c2pa" in data[part.body : part.end] for part in _find(data, _SIGNED)):
        raise CannotEmbed(SIGNED)

    changes = [*_edited_resources(data, edit), *_edited_packets(data, segments, edit)]
    exifs = _find(data, _EXIF)
    every = changes + _edited_exif(data, exifs, edit)
    if any(len(new) != end - start for start, end, new in every):
        pointed = splice(data, _moved_pointers(data, segments[-1], exifs, every))
        every = changes + _edited_exif(pointed, exifs, edit) + _moved_index(data, every)
    edited = splice(data, every)
    if _further_images(edited) != _further_images(data):
        raise CannotEmbed("The file's gain map or further images would be harmed.")
    return edited


def _edited_exif(data: bytes, exifs: list[Part], edit: KeywordEdit) -> list[Splice]:
    return [(p.start, p.end, _segment(_EXIF, edit_exif(data[p.body : p.end], edit))) for p in exifs]


def _edited_resources(data: bytes, edit: KeywordEdit) -> list[Splice]:
    """Edit Photoshop's resources, which run on over as many segments as they need."""
    parts, old = _find(data, _PHOTOSHOP), _resources(data)
    if (new := edit_resources(old, edit)) == old:
        return []
    room = _MAX_BODY - len(_PHOTOSHOP[1])
    pieces = b"".join(_segment(_PHOTOSHOP, new[at : at + room]) for at in range(0, len(new), room))
    return [(part.start, part.end, pieces if part is parts[0] else b"") for part in parts]


def _edited_packets(data: bytes, segments: list[Part], edit: KeywordEdit) -> Iterator[Splice]:
    # JFIF and EXIF must stay in front.
    place = next(part.start for part in segments if part.kind not in (b"\xe0", APP1))
    place = max([place, *(part.end for part in _find(data, _EXIF)[:1])])
    first, *others = _find(data, _XMP) or [Part(APP1, place, place, place)]
    for old in first, *(part for part in others if has_keywords(data[part.body : part.end])):
        packet = edit_embedded_packet(data[old.body : old.end], edit, _MAX_BODY - len(_XMP[1]))
        yield old.start, old.end, _segment(_XMP, packet)


def _resources(content: Content) -> bytes:
    return b"".join(content[part.body : part.end] for part in _find(content, _PHOTOSHOP))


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


def _index(data: Content) -> tuple[Part, Directory, struct.Struct] | None:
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


def _moved_pointers(
    data: bytes, scan: Part, exifs: list[Part], changes: list[Splice]
) -> list[Splice]:
    """Return the changes that keep the maker note's offsets into the trailer true."""
    if (end := data.find(b"\xff\xd9", scan.end)) < 0:
        return []
    exif = exifs[0] if exifs else Part(APP1, 0, 0, 0)
    pointers = trailer_pointers(data, end + 2, _image_spans(data), exif)
    return [pointer.moved(data, changes) for pointer in pointers]


JPEG = Format(
    "JPEG", "jpg jpeg jpe jfif", rb"\xff\xd8\xff", "JPEG", _picture, _further_xmp, embed=_embed
)
