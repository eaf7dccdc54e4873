"""Reading the face regions of a photo and its sidecars."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.files import SourceKind, kind_of
from phototagger.media.binary import Content, mapped
from phototagger.media.decode import stored_frame
from phototagger.media.formats import is_raw, is_video
from phototagger.media.metadata.exiv import opened
from phototagger.media.metadata.orientation import raws_beside, read_orientation
from phototagger.media.metadata.texts import sidecar_packets
from phototagger.media.regions import Outline, Outlines, Region, named_faces
from phototagger.media.regions.forms import REGION_MARKS, region_fields
from phototagger.media.regions.frame import Frame, is_same_shape
from phototagger.media.regions.placing import placed
from phototagger.media.xmp import Packet, parsed


def read_regions(path: Path, sidecars: Iterable[Path] = ()) -> list[Region]:
    """Return the named human faces of a photo, on the upright picture as `decode` shows it.

    `sidecars` are its XMP files, the most trusted first.
    """
    return named_faces(read_outlines(path, [*sidecars]))


def read_outlines(path: Path, sidecars: Sequence[Path]) -> Outlines:
    """Return every face of each source. A picture that cannot be decoded has none."""
    if is_video(path):
        return {}
    beside = [
        (each, [packet]) for each, packet in sidecar_packets(sidecars) if _has_regions(packet)
    ]
    with path.open("rb") as file:
        inside = region_packets(mapped(file))
    sources: dict[SourceKind, list[Outline]] = {}
    with suppress(UnreadableFile):
        for source, packets in [*beside, *[(path, inside)] * bool(inside)]:
            frame, is_own = frame_of(path, sidecars, source)
            outlines = [each.outline for packet in packets for each in placed(packet, frame)]
            unplaced = [each._replace(box=None) for each in outlines]
            sources.setdefault(_kind(path, source), outlines if is_own else unplaced)
    return sources


def region_packets(content: Content) -> list[Packet]:
    """Return the packets inside a photo that have a list of regions."""
    packets = []
    for xmp in dict.fromkeys(opened(content)[1]):
        if any(mark in xmp for mark in REGION_MARKS):
            with suppress(PhototaggerError):  # Reading its keywords reports the damage.
                packets.append(parsed(xmp))
    return [*filter(_has_regions, packets)]


def frame_of(path: Path, sidecars: Sequence[Path], source: Path) -> tuple[Frame, bool]:
    """Return the frame of the regions in a photo or in a sidecar, and whether it fits the photo.

    An IMG.xmp that a RAW shares is about the RAW, whose pixels may lie another way.
    """
    own = stored_frame(path)
    turn = read_orientation(path, sidecars)
    frame = Frame(own.size, [turn], own.turns if source == path else ()) if turn else own
    if _kind(path, source) == SourceKind.SHORT_SIDECAR and not is_raw(path):
        for raw in raws_beside(path):
            with suppress(UnreadableFile):
                its, _ = frame_of(raw, [raw.with_name(f"{raw.name}.xmp"), source], source)
                return its, is_same_shape(its.upright_size, frame.upright_size)
    return frame, True


def _kind(path: Path, source: Path) -> SourceKind:
    return SourceKind.EMBEDDED if source == path else kind_of(path, source)


def _has_regions(packet: Packet) -> bool:
    return any(region_fields(packet.descriptions))
