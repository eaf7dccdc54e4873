"""Changing a user's file: read, edit in memory, verify, write a copy, replace."""

import errno
import os
import struct
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from phototagger.core.atomic import open_patiently, patiently, replacing, sync
from phototagger.core.disks.paths import real_path
from phototagger.core.errors import PhototaggerError
from phototagger.core.files import REGIONS
from phototagger.core.tags import TagPath
from phototagger.media.bundles import require_outside
from phototagger.media.drafts import start_draft
from phototagger.media.embed.edit import CannotEmbed, KeywordEdit, unmet
from phototagger.media.embed.regions import RegionEdit
from phototagger.media.embed.xmp import EMPTY_PACKET, edit_packet
from phototagger.media.formats import can_embed, fingerprint, format_of
from phototagger.media.metadata.fields import embedded_details, packet_details
from phototagger.media.metadata.keywords import (
    all_but_keywords,
    embedded_keywords,
    has_capture_date,
    packet_keywords,
)
from phototagger.media.metadata.regions import region_packets
from phototagger.media.text import read_limited
from phototagger.media.xmp import MAX_XMP_BYTES, Packet

MAX_EMBED_BYTES = 1_000_000_000
_LEAST_TIME_STEP_NS = 2_000_000_000  # FAT, as on memory cards, keeps times to two seconds.
_WRONG_FORMAT = "Only JPEG, TIFF and PNG files can take keywords."


def write_sidecar(
    sidecar: Path,
    add: Sequence[TagPath],
    remove: Sequence[TagPath],
    withdrawn: Sequence[TagPath] = (),
    headings: Collection[TagPath] = (),
    details: Mapping[str, str] = {},
    regions: RegionEdit | None = None,
) -> bool:
    """Edit a sidecar as `edited_xmp` does, creating it if needed. Return whether it changed."""
    try:
        old = read_limited(sidecar, MAX_XMP_BYTES)
    except FileNotFoundError:
        old = None
    packet = EMPTY_PACKET if old is None else old
    if (new := edited_xmp(packet, add, remove, withdrawn, headings, details, regions)) == packet:
        return False
    _replace(sidecar, old, new)
    return True


def edited_xmp(
    packet: bytes,
    add: Sequence[TagPath],
    remove: Sequence[TagPath],
    withdrawn: Sequence[TagPath] = (),
    headings: Collection[TagPath] = (),
    details: Mapping[str, str] = {},
    regions: RegionEdit | None = None,
) -> bytes:
    """Return an XMP packet, such as `EMPTY_PACKET`, with tags added and removed.

    `withdrawn` names keywords that are still inside the photo, but that it no longer has.
    `details` may have a "rating" and a "caption" to state, with "" for none.
    """
    before = Packet(packet)
    details = dict(details.items() - packet_details(before).items())
    regions = regions and regions.of([before])
    edit = KeywordEdit(packet_keywords(before), add, remove, headings, details, regions)
    if not edit.changes_anything and set(before.withdrawn()) == set(withdrawn):
        return packet
    after = Packet(new := edit_packet(packet, edit, withdrawn))
    if not edit.is_done(packet_keywords(after)) or unmet(details, packet_details(after)):
        raise PhototaggerError("The changes would not read back as they were written.")
    if regions:
        regions.verify([after])
    return new


def embed_keywords(
    photo: Path,
    add: Sequence[TagPath],
    remove: Sequence[TagPath],
    headings: Collection[TagPath] = (),
    details: Mapping[str, str] = {},
    regions: RegionEdit | None = None,
) -> bool:
    """Edit the tags, `details` and `regions` in a JPEG, TIFF or PNG. Return whether it changed."""
    if not can_embed(photo):
        raise CannotEmbed(_WRONG_FORMAT)
    try:
        old = read_limited(photo, MAX_EMBED_BYTES)
        if not (editor := format_of(old).embed):
            raise CannotEmbed(_WRONG_FORMAT)
        details = unmet(details, embedded_details(old))
        regions = regions and regions.of(region_packets(old))
        edit = KeywordEdit(embedded_keywords(old), add, remove, headings, details, regions)
        if not edit.changes_anything:
            return False
        if photo.stat().st_nlink > 1:
            raise CannotEmbed("The file has hard links, which would no longer be the same file.")
        new = editor(old, edit)
        edited = [*details, *[REGIONS] * bool(regions)]
        was, now = ((fingerprint(each), all_but_keywords(each, edited)) for each in (old, new))
        if now != was:
            raise CannotEmbed("Something other than the keywords would change.")
        if not edit.is_done(embedded_keywords(new)):
            raise CannotEmbed("The file keeps keywords in a place that cannot be changed.")
        if left := unmet(details, embedded_details(new)):
            raise CannotEmbed(f"The file keeps its {min(left)} in a place that cannot be changed.")
        if regions:
            regions.verify(region_packets(new))
    except PhototaggerError as error:
        raise CannotEmbed(str(error)) from None
    except (struct.error, zlib.error, ValueError, OverflowError) as error:
        raise CannotEmbed("The file's metadata is damaged.") from error
    # Programs date such a photo by its file. The small step tells backups that it has changed.
    mtime_ns = None if has_capture_date(old) else photo.stat().st_mtime_ns + _LEAST_TIME_STEP_NS
    _replace(photo, old, new, mtime_ns)
    return True


def spare_name(sidecar: Path) -> Path:
    """Return a free name for a sidecar, by which no program takes it for a photo's."""
    names = (sidecar.with_name(f"{sidecar.name}.old{number or ''}") for number in count())
    return next(name for name in names if not name.exists())


def set_aside(sidecar: Path) -> None:
    patiently(lambda: sidecar.rename(spare_name(sidecar)))


def _replace(path: Path, old: bytes | None, new: bytes, mtime_ns: int | None = None) -> None:
    """Put `new` in the place of a file that must still hold `old`, or not exist if that is None."""
    require_outside(path)
    target = real_path(path)
    if old is not None and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))

    def require_unchanged() -> None:
        if (target.read_bytes() if target.exists() else None) != old:
            raise PhototaggerError("Another program changed the file meanwhile, so try again.")

    with _blaming_holder(), replacing(target, require_unchanged) as draft:
        if old is not None:
            start_draft(target, draft)
        with open_patiently(draft, "xb" if old is None else "r+b") as file:
            file.write(new)
            sync(file)
        if patiently(draft.read_bytes) != new:
            raise OSError(errno.EIO, "The drive did not keep what was written to it", str(path))
        if mtime_ns is not None:
            with suppress(OSError, OverflowError):  # Some network drives allow no other time.
                os.utime(draft, ns=(draft.stat().st_atime_ns, mtime_ns))
    with suppress(OSError):  # Make the new name durable, where a folder can be synced.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _blaming_holder() -> Iterator[None]:
    """Of a file that it will not replace because it is open, Windows says "Access is denied"."""
    try:
        yield
    except PermissionError as error:
        if not (error.filename2 and getattr(error, "winerror", None)):
            raise
        why = "Another program has the file open, or you may not replace it"
        raise PermissionError(errno.EACCES, why, error.filename2) from error
