"""When a photo was taken, by the camera's own clock, and that clock's time zone as "+0200"."""

from phototagger.media.fields.date.moment import Moment
from phototagger.media.fields.field import Field, TextOf


def taken_dates(text_of: TextOf) -> list[Moment]:
    """Return each date on which a source says that the photo was taken, the most trusted first."""
    zone = text_of("Exif.Photo.OffsetTimeOriginal")
    found = (
        Moment.parse(text_of("Exif.Photo.DateTimeOriginal"), zone),
        Moment.parse(text_of("Exif.Image.DateTimeOriginal"), zone),
        Moment.parse(text_of("Xmp.exif.DateTimeOriginal")),
        Moment.parse(text_of("Xmp.photoshop.DateCreated")),
        _iptc(text_of, "DateCreated", "TimeCreated"),
    )
    return sorted(filter(None, found), key=lambda date: date.is_unset)


def digitised_dates(text_of: TextOf) -> list[Moment]:
    """Return those on which it says that the file was made: for a scan, long afterwards."""
    zone = text_of("Exif.Photo.OffsetTimeDigitized")
    found = (
        Moment.parse(text_of("Exif.Photo.DateTimeDigitized"), zone),
        Moment.parse(text_of("Xmp.xmp.CreateDate")),
        Moment.parse(text_of("Xmp.exif.DateTimeDigitized")),
        _iptc(text_of, "DigitizationDate", "DigitizationTime"),
    )
    return [*filter(None, found)]


def date_fields(date: Moment | None) -> dict[str, str | None]:
    """Return the date and the zone as they are stored."""
    return {"date": date.clock.isoformat() if date else None, "zone": date.zone if date else None}


def _iptc(text_of: TextOf, *names: str) -> Moment | None:
    day, time = (text_of(f"Iptc.Application2.{name}") for name in names)
    # IPTC demands a zone, so programs that know none write that of Greenwich.
    return Moment.parse(f"{day} {time.removesuffix('+00:00')}") if day else None


def _field(name: str) -> Field:
    def read(text_of: TextOf) -> str | None:
        return date_fields(next(iter(taken_dates(text_of) or digitised_dates(text_of)), None))[name]

    return Field(name, read, by_source=True)


DATE, ZONE = _field("date"), _field("zone")
