"""The names that a file gives its place, as "Montmartre, Paris, Île-de-France, France"."""

from phototagger.media.fields.field import Field, TextOf
from phototagger.media.fields.words import clean_text

_PARTS = (
    ("Xmp.iptc.Location", "Iptc.Application2.SubLocation"),
    ("Xmp.photoshop.City", "Iptc.Application2.City"),
    ("Xmp.photoshop.State", "Iptc.Application2.ProvinceState"),
    ("Xmp.photoshop.Country", "Iptc.Application2.CountryName"),
)


def _read(text_of: TextOf) -> str | None:
    names = (clean_text(text_of(xmp) or text_of(iptc)) for xmp, iptc in _PARTS)
    return ", ".join(dict.fromkeys(filter(None, names))) or None  # Berlin is in Berlin.


PLACE = Field("place", _read, by_source=True)
