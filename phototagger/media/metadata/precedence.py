"""Which source is believed: the XMP sidecars, the file itself, Takeout's JSON, the file's name.

A source that only copies a date from the file has no say, and a correction that was made in Google
Photos comes before the camera's own word.
"""

from collections.abc import Iterator
from datetime import timedelta, timezone
from typing import NamedTuple

from phototagger.core.shots import WIDEST_ZONE, ZONE_STEP
from phototagger.media.fields import FIELDS
from phototagger.media.fields.date import DATE, ZONE, date_fields, digitised_dates, taken_dates
from phototagger.media.fields.date.moment import Moment
from phototagger.media.fields.date.names import date_in_name
from phototagger.media.fields.field import Field, TextOf
from phototagger.media.fields.position import POSITION
from phototagger.media.metadata.takeout import TakeoutRecord

_SLACK = 60  # Seconds.


class Statements(NamedTuple):
    """Everything that speaks of one file."""

    sidecars: list[TextOf]
    inside: TextOf
    takeout: TakeoutRecord
    stem: str
    modified: float
    """The file's time, which is never taken for a date."""


def settle(said: Statements) -> dict[str, str | None]:
    """Return the value of every one of `FIELDS`, or None."""
    plain = (field for field in FIELDS.values() if field not in (DATE, ZONE))
    values = {field.name: _value(field, said) or None for field in plain}
    if (date := _date(said)) and date.is_home_zone and (position := values[POSITION.name]):
        date = date.seen_from(position)
    return date_fields(date) | values


def _value(field: Field, said: Statements) -> str | None:
    sources = [*said.sidecars, said.inside, said.takeout.text_of]
    if field is POSITION and said.takeout.was_moved:
        sources.insert(len(said.sidecars), sources.pop())
    if field.by_source:
        return next((value for value in map(field.read, sources) if value is not None), None)
    return field.read(lambda key: next(filter(None, (of(key) for of in sources)), ""))


def _date(said: Statements) -> Moment | None:
    best = next(others := filter(None, _dates(said)), None)
    # Programs often keep the day in one field, and the day with its time in another.
    if best and len(best.text) == len("1987-06-21"):
        return next((each for each in others if each.has_time and best.repeats(each)), best)
    return best


def _dates(said: Statements) -> Iterator[Moment | None]:
    """Yield the dates that a photo may have been taken on, the most trusted first."""
    taken, digitised = taken_dates(said.inside), digitised_dates(said.inside)
    inside, named = taken + digitised, date_in_name(said.stem)
    google = _takeout_date(said.takeout.taken, named)
    is_googles_own = google and not (
        said.takeout.is_upload_time or any(_differ_by_a_zone(google, each) for each in inside)
    )
    for sidecar in said.sidecars:
        if inside or not _has_file_time(sidecar, said.modified):
            yield from _corrections(sidecar, taken, digitised)
    if is_googles_own and _is_a_machines(said.inside, taken, digitised):
        yield google
    if inside and not inside[0].is_unset:
        yield from inside
    if is_googles_own:
        yield google
    yield named
    # What is left is doubtful, but better than no date.
    yield from inside
    yield google
    for sidecar in said.sidecars:
        if not _has_file_time(sidecar, said.modified):
            yield from digitised_dates(sidecar)


def _corrections(sidecar: TextOf, taken: list[Moment], digitised: list[Moment]) -> list[Moment]:
    """Return a sidecar's dates, without those that it copied from the file."""
    stated = taken_dates(sidecar)
    if not stated and (created := Moment.parse(sidecar("Xmp.xmp.CreateDate"))):
        # Some programs mean the day on which they made the sidecar.
        saved = (Moment.parse(sidecar(f"Xmp.xmp.{name}Date")) for name in ("Modify", "Metadata"))
        stated = [] if any(each and created.repeats(each) for each in saved) else [created]
    # A correction that went into the file's XMP too, but not into its EXIF, is still one.
    agrees = any(date.repeats(own) for date in stated for own in taken[:1])
    copied = (taken if agrees else taken[:1]) + digitised
    return [date for date in stated if not any(map(date.repeats, copied))]


def _has_file_time(sidecar: TextOf, modified: float) -> bool:
    """Tell whether darktable, finding no date in a photo, put the file's time into its sidecar."""
    dates = taken_dates(sidecar) if sidecar("Xmp.darktable.xmp_version") else []
    return any(_zone_between(date, modified, slack=2) is not None for date in dates[:1])


def _is_a_machines(inside: TextOf, taken: list[Moment], digitised: list[Moment]) -> bool:
    """Tell whether a file's date is as a camera or scanner left it, and not one that was typed."""
    if not taken:
        return True
    is_named = inside("Exif.Image.Make") or inside("Exif.Image.Model")
    return bool(is_named) and taken[0].has_time and all(map(taken[0].repeats, digitised[:1]))


def _takeout_date(seconds: float | None, named: Moment | None) -> Moment | None:
    """Takeout gives UTC alone. A name with the same moment in it shows the zone."""
    if seconds is None:
        return None
    is_local = named and named.has_time and not named.zone
    return Moment.at(seconds, _zone_between(named, seconds) if named and is_local else None)


def _zone_between(local: Moment, seconds: float, slack: int = _SLACK) -> timezone | None:
    """Return the zone in which a clock showed this at a Unix time, if there is one."""
    ahead = Moment(local.text).seconds - seconds
    if not abs(ahead) <= WIDEST_ZONE + slack:
        return None
    zone = round(ahead / ZONE_STEP) * ZONE_STEP
    return timezone(timedelta(seconds=zone)) if abs(ahead - zone) <= slack else None


def _differ_by_a_zone(instant: Moment, local: Moment) -> bool:
    """Google guesses the zone of a clock, so its time may be off by any."""
    return abs(Moment(local.text).seconds - instant.seconds) <= WIDEST_ZONE + _SLACK
