"""Reading the fields of a photo and its sidecars."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from phototagger.core.errors import PhototaggerError
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.fields import EDITABLE
from phototagger.media.fields.field import BLANK, TextOf
from phototagger.media.formats import SIDECAR, is_raw, is_video, suffix_of
from phototagger.media.metadata import orientation
from phototagger.media.metadata.exiv import opened, stored_bytes
from phototagger.media.metadata.precedence import Statements, settle
from phototagger.media.metadata.takeout import TakeoutRecord, read_takeout
from phototagger.media.regions import as_fields
from phototagger.media.regions.forms import REGION_MARKS
from phototagger.media.sidecars.takeout import TAKEOUT
from phototagger.media.text import read_limited
from phototagger.media.xmp import MAX_XMP_BYTES, Packet, XmpField

_NAMESPACES = {"darktable": orientation.DARKTABLE}  # exiv2 knows the others.


def read_fields(path: Path, sidecars: Iterable[Path] = ()) -> dict[str, str | None]:
    """Return the value of every one of `FIELDS`: None where a photo does not give it.

    Its face regions are among them, as the library stores those.
    `sidecars` are its XMP files, the most trusted first, and perhaps Google Takeout's JSON.
    """
    takeout, sidecars = TakeoutRecord(), [*sidecars]
    for sidecar in sidecars:
        if suffix_of(sidecar.name) == TAKEOUT:
            with suppress(PhototaggerError, OSError):  # Reading its people reports the damage.
                takeout = read_takeout(sidecar, path.name)
    packets = [packet for _, packet in sidecar_packets(sidecars)]
    with path.open("rb") as file:
        image, xmps = opened(mapped(file))
    beside, inside = [*map(_packet_texts, packets)], _texts(image, xmps)
    fields = settle(Statements(beside, inside, takeout, path.stem, path.stat().st_mtime))
    if any(mark in xmp for xmp in (*xmps, *(p.data for p in packets)) for mark in REGION_MARKS):
        from phototagger.media.metadata.regions import read_outlines  # It loads the decoders.

        return fields | as_fields(read_outlines(path, sidecars))
    return fields | as_fields({})


def read_orientation(path: Path, sidecars: Iterable[Path]) -> int | None:
    """Return the EXIF orientation that a sidecar gives its photo, in place of the photo's own.

    That is None where the photo's own stands, even if a sidecar repeats it.
    """
    for sidecar, packet in () if is_video(path) else sidecar_packets(sidecars):
        text_of = _packet_texts(packet)
        if turn := orientation.darktable_turn(packet) or orientation.stated_turn(text_of):
            is_shared = sidecar.name.count(".") == path.name.count(".")
            return turn if _is_news(turn, text_of, path, is_shared) else None
    return None


def _is_news(turn: int, sidecar: TextOf, path: Path, is_shared: bool) -> bool:
    """Tell whether a sidecar's turn is one that the photo has not had."""
    if turn == (own := _own_turn(path)):
        return False
    if is_raw(path):
        return True
    with path.open("rb") as file:
        if orientation.is_turned_by_container(content := mapped(file)):
            return False
        is_portrait = orientation.is_portrait(content)
    if is_shared and (raw := next(orientation.raws_beside(path), None)):
        # The turn is the RAW's. It holds for the camera's JPEG, but a developed one is upright.
        return own == _own_turn(raw) and not is_portrait
    # The pixels themselves may have been turned since the sidecar was written.
    return {is_portrait, orientation.was_portrait(sidecar)} != {True, False}


def _own_turn(path: Path) -> int:
    with path.open("rb") as file:
        return orientation.stated_turn(embedded_texts(mapped(file))) or 1


def read_details(path: Path, photo: str = "") -> dict[str, str]:
    """Return the `EDITABLE` fields that a photo or a sidecar states. "" states that it has none.

    Takeout's JSON may need the name of its `photo`.
    """
    if suffix_of(path.name) == SIDECAR:
        return packet_details(Packet(read_limited(path, MAX_XMP_BYTES)))
    if suffix_of(path.name) == TAKEOUT:
        return _details(read_takeout(path, photo).text_of)
    with path.open("rb") as file:
        return embedded_details(mapped(file))


def packet_details(packet: Packet) -> dict[str, str]:
    return _details(_packet_texts(packet))


def embedded_details(content: Content) -> dict[str, str]:
    return _details(embedded_texts(content))


def _details(text_of: TextOf) -> dict[str, str]:
    return {field.name: value for field in EDITABLE if (value := field.read(text_of)) is not None}


def embedded_texts(content: Content) -> TextOf:
    """Return a function from an exiv2 key to its text inside a photo."""
    return _texts(*opened(content))


def _texts(image: Any, xmps: list[bytes]) -> TextOf:
    families = {} if image is None else {"Exif": image.exifData(), "Iptc": image.iptcData()}
    packets = []
    for xmp in filter(None, xmps):
        with suppress(PhototaggerError):
            packets.append(Packet(xmp))

    def text_of(key: str) -> str:
        if image is None or key not in (data := families.get(key[:4], {})):
            return _xmp_text(packets, key)
        if key.startswith("Exif.Image.XP"):
            return ";".join(decode_windows(stored_bytes(data[key]))).strip()
        text = data[key].toString().encode("utf-8", "surrogateescape")
        return decode_iptc(text.partition(b"\0")[0]).strip()

    return text_of


def sidecar_packets(sidecars: Iterable[Path]) -> Iterator[tuple[Path, Packet]]:
    for sidecar in sidecars:
        if suffix_of(sidecar.name) != TAKEOUT:
            with suppress(PhototaggerError, OSError):  # Reading its keywords reports the damage.
                yield sidecar, Packet(read_limited(sidecar, MAX_XMP_BYTES))


def _packet_texts(packet: Packet) -> TextOf:
    return partial(_xmp_text, [packet])


def _xmp_text(packets: list[Packet], key: str) -> str:
    for packet in packets if key.startswith("Xmp.") else ():
        if (text := packet.text(field := _xmp_field(key))) or packet.languages(field):
            return text or BLANK
    return ""


@cache
def _xmp_field(key: str) -> XmpField:
    import exiv2

    _, prefix, local = key.split(".", 2)
    return XmpField(prefix, local, _NAMESPACES.get(prefix) or exiv2.XmpProperties.ns(prefix))
