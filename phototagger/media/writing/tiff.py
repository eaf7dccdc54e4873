"""Putting keywords into a TIFF. Nothing moves: what no longer fits goes to the end."""

from phototagger.media.tiff import XMP_FIELD, Directory
from phototagger.media.writing.edit import CannotEmbed, KeywordEdit
from phototagger.media.writing.legacy import (
    XP_KEYWORDS,
    edit_iptc,
    edit_resources,
    edit_windows,
    follow_digest,
)
from phototagger.media.writing.xmp import edit_embedded_packet

_IPTC, _RESOURCES = 33723, 34377
_EDITORS = {
    XMP_FIELD: edit_embedded_packet,
    _IPTC: edit_iptc,
    _RESOURCES: edit_resources,
    XP_KEYWORDS: edit_windows,
}
_RAW_FIELDS = {33421, 33422, 37500, 50706}  # A colour filter's pattern, a maker note, DNG.
_CONTENT_CREDENTIALS = 52545


def edit_tiff(data: bytes, edit: KeywordEdit) -> bytes:
    directory = Directory(data)
    if _RAW_FIELDS & directory.entries.keys() or data[8:11] == b"CR\x02":
        raise CannotEmbed("The file is a camera RAW.")
    if _CONTENT_CREDENTIALS in directory.entries:
        raise CannotEmbed("Changing the file would break the signature of its Content Credentials.")
    values = {tag: editor(directory.value(tag), edit) for tag, editor in _EDITORS.items()}
    if values[_IPTC] != (old := directory.value(_IPTC)):
        values[_IPTC] += bytes(-len(values[_IPTC]) % 4)  # Its field may count in longs.
        resources = follow_digest(directory.value(_RESOURCES), old, values[_IPTC])
        values[_RESOURCES] = edit_resources(resources, edit)
    return directory.with_values(values)
