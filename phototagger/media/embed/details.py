"""What a new rating or caption means for each XMP field that holds one."""

import html
from collections.abc import Mapping

from phototagger.media.fields.rating import percent_of
from phototagger.media.xmp import ACDSEE, SUBJECT, WINDOWS, Packet, XmpField

_RATING = XmpField("xmp", "Rating", "http://ns.adobe.com/xap/1.0/")
_ACDSEE_RATING = XmpField("acdsee", "rating", ACDSEE.namespace)
_PERCENT = XmpField("MicrosoftPhoto", "Rating", WINDOWS.namespace)
_CAPTION = XmpField("dc", "description", SUBJECT.namespace)
_TIFF_CAPTION = XmpField("tiff", "ImageDescription", "http://ns.adobe.com/tiff/1.0/")
# digiKam copies the caption to these two, where other programs keep something else.
_COMMENT = XmpField("exif", "UserComment", "http://ns.adobe.com/exif/1.0/")
_NOTES = XmpField("acdsee", "notes", ACDSEE.namespace)


def detail_contents(packet: Packet, details: Mapping[str, str]) -> dict[XmpField, list[str]]:
    """Return the lines inside each field that changes. Copies are edited only where they exist.

    What was cleared is written as 0 or empty, so that a sidecar overrules what is in the photo.
    """
    contents = {}
    if (stars := details.get("rating")) is not None:
        contents[_RATING] = [stars or "0"]
        copies = {_ACDSEE_RATING: max(int(stars or 0), 0), _PERCENT: percent_of(stars)}
        contents |= {f: [str(value)] for f, value in copies.items() if any(packet.places(f))}
    if (caption := details.get("caption")) is not None:
        old = packet.text(_CAPTION)
        fields = [_CAPTION, *[_TIFF_CAPTION] * any(packet.places(_TIFF_CAPTION))]
        fields += [f for f in (_COMMENT, _NOTES) if old and packet.text(f) == old]
        for field in fields:
            plain = [html.escape(caption, quote=False)]
            contents[field] = plain if field is _NOTES else _languages(packet, field, caption)
    return contents


def _languages(packet: Packet, field: XmpField, text: str) -> list[str]:
    """Change the default, and the language that it is a copy of. Translations stay."""
    old, texts = packet.text(field), {"x-default": text}
    for language, its in packet.languages(field).items():
        texts.setdefault(language, text if its.strip() == old else its)
    items = (
        f' <rdf:li xml:lang="{html.escape(language)}">{html.escape(its, quote=False)}</rdf:li>'
        for language, its in texts.items()
    )
    return ["<rdf:Alt>", *items, "</rdf:Alt>"]
