"""A date that is known to the year, month, day, minute or second, and perhaps its time zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

_WRITTEN = re.compile(
    r"(\d{4})(?:(?P<by>[-:/.]?)(\d\d?)(?:(?P=by)(\d\d?)"
    r"(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d*)? ?(?P<half>[AP]M)?)?)?)?(?![\d/.])",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = re.compile(r"([-+](?:0\d|1[0-4])):?([0-5]\d)$", re.ASCII)
_LENGTHS = 4, 7, 10, 10, 16, 19  # Of the ISO text, by how many numbers are known.
_FIRST_PHOTO = 1826
_EPOCHS = datetime(1904, 1, 1), datetime(1970, 1, 1)  # QuickTime's zero, and Unix's.
_UNSET = "1970-01-01", "1980-01-01", "2000-01-01", "2002-12-08T12:00:00"  # The last is Android's.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Moment(NamedTuple):
    text: str
    """What the clock showed, in ISO 8601 as far as it is known: "1987-06"."""
    zone: str | None = None
    """As "+0200"."""
    is_home_zone: bool = False
    """Whether the source gave UTC alone, so that the zone is merely this computer's."""

    @classmethod
    def parse(cls, text: str, zone: str = "") -> Self | None:
        """Read a date as EXIF, IPTC or XMP has it. `zone` is for those that keep it apart."""
        if not (found := _WRITTEN.match(text := text.strip())):
            return None
        numbers = [int(each) for each in found.group(1, 3, 4, 5, 6, 7) if each]
        if found["half"]:
            numbers[3] = numbers[3] % 12 + 12 * (found["half"].upper() == "PM")
        elif numbers[3:4] == [24]:  # Some phones count the first hour so.
            numbers[3] = 0
        if 0 in numbers[1:3]:  # IPTC's way of not knowing the month or the day.
            del numbers[numbers.index(0, 1) :]
        offset = _OFFSET.search(re.sub("(Z|UTC)$", "+00:00", zone or text[found.end() :]))
        return cls.of(numbers, offset[1] + offset[2] if offset else None)

    @classmethod
    def of(cls, numbers: list[int], zone: str | None = None) -> Self | None:
        """Return the moment of a year, a month and so on, unless there is none such."""
        year, month, day, hour, minute, second = numbers + [1, 1, 1, 0, 0, 0][len(numbers) :]
        try:
            clock = datetime(year, month, day, hour, minute, second)
        except ValueError:
            return None
        if year < _FIRST_PHOTO or (len(numbers) > 3 and clock in _EPOCHS):
            return None
        if not any(numbers[3:]):  # Programs write midnight where the time of day is not known.
            return cls(clock.isoformat()[: _LENGTHS[len(numbers[:3]) - 1]])
        return cls(clock.isoformat()[: _LENGTHS[len(numbers) - 1]], zone)

    @classmethod
    def at(cls, seconds: float, zone: tzinfo | None = None) -> Self | None:
        """Return a Unix time as a clock shows it in a zone, or else in this computer's."""
        with suppress(OverflowError, OSError, ValueError):
            instant = _EPOCH + timedelta(seconds=seconds)
            # Windows knows no zone before 1970.
            local = instant.astimezone(
                zone or max(instant, _EPOCH + timedelta(2)).astimezone().tzinfo
            )
            if local.year >= _FIRST_PHOTO:
                return cls(local.isoformat()[: _LENGTHS[-1]], f"{local:%z}"[:5], not zone)
        return None

    def seen_from(self, position: str) -> Self | None:
        """Return this moment as clocks showed it at a "latitude,longitude"."""
        import tzfpy  # Its map takes a while to load.

        north, east = map(float, position.split(","))
        with suppress(KeyError, ValueError):  # The map may be newer than the system's zones.
            return self.at(self.seconds, ZoneInfo(tzfpy.get_tz(east, north)))
        return self

    @property
    def clock(self) -> datetime:
        """The start of what is known: 1 June 1987 at midnight."""
        return datetime.fromisoformat(self.text + "0000-01-01T00:00:00"[len(self.text) :])

    @property
    def seconds(self) -> float:
        """Unix time. A clock of no known zone counts as UTC."""
        return datetime.fromisoformat(f"{self.clock}{self.zone or 'Z'}").timestamp()

    @property
    def has_time(self) -> bool:
        return "T" in self.text

    @property
    def is_unset(self) -> bool:
        """Whether this is where clocks start that were never set."""
        return self.text.startswith(_UNSET)

    def repeats(self, other: "Moment") -> bool:
        """Tell whether this only says again, perhaps less exactly or in UTC, what another says."""
        in_utc = self.zone == "+0000" and other.zone is not None
        return other.text.startswith(self.text) or (in_utc and self.seconds == other.seconds)
