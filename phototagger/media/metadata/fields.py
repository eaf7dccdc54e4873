"""Reading the fields of a photo and its sidecars."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.media.binary import Content, mapped
from phototagger.media.fields import EDITABLE
from phototagger.media.fields.field import TextOf
from phototagger.media.formats import SIDECAR, suffix_of
from phototagger.media.metadata.exiv import opened
from phototagger.media.metadata.precedence import Statements, settle
from phototagger.media.metadata.takeout import TakeoutRecord, read_takeout
from phototagger.media.metadata.texts import (
    embedded_texts,
    opened_texts,
    packet_texts,
    sidecar_packets,
)
from phototagger.media.regions import as_fields
from phototagger.media.regions.forms import REGION_MARKS
from phototagger.media.sidecars.takeout import TAKEOUT
from phototagger.media.text import read_limited
from phototagger.media.xmp import MAX_XMP_BYTES, Packet, parsed


def read_fields(path: Path, sidecars: Iterable[Path] = ()) -> dict[str, str | None]:
    """Return the value of every one of `FIELDS`: None where a photo does not give it.

    Its face regions are among them, as the library stores those.
    `sidecars` are its XMP files, the most trusted first, and perhaps Google Takeout's JSON.
    """
    with path.open("rb") as file:
        image, xmps = opened(mapped(file))
    return opened_fields(path, [*sidecars], opened_texts(image, xmps), xmps)


def opened_fields(
    path: Path, sidecars: Sequence[Path], inside: TextOf, xmps: list[bytes]
) -> dict[str, str | None]:
    takeout = TakeoutRecord()
    for sidecar in sidecars:
        if suffix_of(sidecar.name) == TAKEOUT:
            with suppress(PhototaggerError, OSError):  # Reading its people reports the damage.
                takeout = read_takeout(sidecar, path.name)
    packets = [packet for _, packet in sidecar_packets(sidecars)]
    beside = [*map(packet_texts, packets)]
    fields = settle(Statements(beside, inside, takeout, path.stem, path.stat().st_mtime))
    if any(mark in xmp for xmp in (*xmps, *(p.data for p in packets)) for mark in REGION_MARKS):
        from phototagger.media.metadata.regions import read_outlines  # It loads the decoders.

        return fields | as_fields(read_outlines(path, sidecars))
    return fields | as_fields({})


def read_details(path: Path, photo: str = "") -> dict[str, str]:
    """Return the `EDITABLE` fields that a photo or a sidecar states. "" states that it has none.

    Takeout's JSON may need the name of its `photo`.
    """
    if suffix_of(path.name) == SIDECAR:
        return packet_details(parsed(read_limited(path, MAX_XMP_BYTES)))
    if suffix_of(path.name) == TAKEOUT:
        return stated_details(read_takeout(path, photo).text_of)
    with path.open("rb") as file:
        return embedded_details(mapped(file))


def packet_details(packet: Packet) -> dict[str, str]:
    return stated_details(packet_texts(packet))


def embedded_details(content: Content) -> dict[str, str]:
    return stated_details(embedded_texts(content))


def stated_details(text_of: TextOf) -> dict[str, str]:
    return {field.name: value for field in EDITABLE if (value := field.read(text_of)) is not None}
