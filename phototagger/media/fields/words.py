"""The title and the caption."""

import re
from functools import partial

from phototagger.media.fields.field import BLANK, Field, TextOf

# What cameras and converters put in every file. The short words are Huawei's shooting modes.
_BOILERPLATE = re.compile(
    r"(?i:((olympus|sanyo|kodak|(konica )?minolta|samsung) )?digital (still )?camera"
    r"|samsung camera pictures|exif_jpeg_\w+|dcim[\\/]\S+|<(samsung|digimax|kenox|vluu)\b.*>"
    r"|lead technologies inc\. v[\d.]+|created with (the )?gimp|processed with vsco.*"
    r"|binary comment|converted p.m file)"
    r"|SONY DSC|SAMSUNG( CSC)?|My beautiful picture|default"
    r"|cof|dav|mde|sdr|r?hdr|bty|btr|fbt|ptr|edf|(oz)?nor"
)
PROGRAM_DATA = re.compile(r'ImageJ=|<\?xml|\{"')
"""How a description starts in which a program keeps the layout of a TIFF."""
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def clean_text(text: str) -> str:
    """Return text with one kind of line break, and without the characters that XML forbids."""
    return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text)).strip()


def is_boilerplate(text: str) -> bool:
    return bool(_BOILERPLATE.fullmatch(text) or PROGRAM_DATA.match(text))


def _read(keys: tuple[str, ...], text_of: TextOf) -> str | None:
    for text in map(clean_text, map(text_of, keys)):
        if text and not is_boilerplate(text):
            return text
    return "" if text_of(keys[0]) == BLANK else None


_TITLE_KEYS = (
    "Xmp.dc.title",
    "Xmp.acdsee.caption",
    "Iptc.Application2.ObjectName",
    "Exif.Image.XPTitle",
)
_CAPTION_KEYS = (
    "Xmp.dc.description",
    "Xmp.tiff.ImageDescription",
    "Iptc.Application2.Caption",
    "Exif.Image.ImageDescription",
)
TITLE = Field("title", partial(_read, _TITLE_KEYS), by_source=True)
CAPTION = Field("caption", partial(_read, _CAPTION_KEYS), by_source=True)
