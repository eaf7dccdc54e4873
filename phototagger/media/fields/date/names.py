"""The date in a file's name, which is all that messengers and screenshots leave."""

import re
import time
import unicodedata

from phototagger.media.fields.date.moment import Moment

_FIRST_MILLISECOND = 1_262_304_000_000  # In 2010. No app named files so before.
_DAY = 86_400

# Numbers that can look like dates.
_IDS = re.compile(
    r"[0-9a-f]{8}([-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}"  # a UUID
    r"|(?<![a-z0-9])(?=\d*[a-f])[0-9a-f]{12,}(?![a-z0-9])"  # a digest
    r"|(?<!\d)\d+_\d{7,}_\d+_[no](?![a-z0-9])"  # Facebook and Instagram
    r"|(?<!\d)\d+_[0-9a-f]{10}_[a-z](?![a-z0-9])"  # Flickr
    r"|(stock(photo)?|fotolia|depositphotos|dreamstime|gettyimages|pexels|snapchat|received"
    r"|(?<![a-z])id)\D*\d{8,}"
)
_YEAR_FIRST = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<by>[-_. ]?)(?P<month>\d\d)(?P=by)(?P<day>\d\d)"
    r"(?=\D|$|\d{6}(?:\d{3})?(?!\d))"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-_.])(\d\d?)\2((?:19|20)\d\d)(?!\d)")
_TELEGRAM = re.compile(r"(photo|video|file)_\d+@")
# Between the date and the time, macOS and WhatsApp put "at" in the user's language.
_TIMES = (
    re.compile(r"\D{1,12}?(\d\d?)[-_.:h ](\d\d)[-_.:m ](\d\d)(?!\d)"),
    re.compile(r"[-_. t]?(\d\d)(\d\d)(\d\d)(?:\d{3})?(?!\d)"),
)
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m(?![a-z])|下午|午後|오후")
_MORNING = re.compile(r"(?<=\d)[ _]?a\.? ?m(?![a-z])|上午|午前|오전")
_IN_UTC = re.compile(r"pxl_|\d{8}_\d{9}_ios")  # Pixel phones, and OneDrive's camera upload.
_MILLISECONDS = re.compile(
    r"(?:(?:fb_img|fb_vid|img|vid|image|photo|screenshot|mmexport|wx_camera|micromsg)[-_.]?)?"
    r"(\d{13})(?![-_]?\d{4}|[\da-z])"
)


def date_in_name(stem: str) -> Moment | None:
    """Return the date that a name without its extension spells beyond doubt."""
    name = _IDS.sub("/", unicodedata.normalize("NFKC", stem).lower())
    if (count := _MILLISECONDS.match(name)) and int(count[1]) >= _FIRST_MILLISECOND:
        date = Moment.at(int(count[1]) // 1000)
    else:
        date = _year_first(name) or _year_last(name)
    return date if date and date.seconds < time.time() + _DAY else None


def _year_first(name: str) -> Moment | None:
    for found in _YEAR_FIRST.finditer(name):
        day, rest = [*map(int, found.group("year", "month", "day"))], name[found.end() :]
        # Eight digits that run on into letters, or into digits that are no time, are a code.
        is_code = not found["by"] and rest[:1].isalnum()
        if date := _with_time(day, rest) or (None if is_code else Moment.of(day)):
            return Moment.at(date.seconds) if date.has_time and _IN_UTC.match(name) else date
    return None


def _year_last(name: str) -> Moment | None:
    """Countries differ on whether the day or the month comes first, so the numbers must tell."""
    if not (found := _YEAR_LAST.search(name)):
        return None
    first, second, year = map(int, found.group(1, 3, 4))
    if first > 12 or first == second or _TELEGRAM.match(name):
        day = [year, second, first]
    elif second > 12:
        day = [year, first, second]
    else:
        return None
    return _with_time(day, name[found.end() :]) or Moment.of(day)


def _with_time(day: list[int], rest: str) -> Moment | None:
    """Return a day with the time that follows it in a name, if one does."""
    if not (found := next(filter(None, (pattern.match(rest) for pattern in _TIMES)), None)):
        return None
    hour, minute, second = map(int, found.groups())
    around = rest[: found.end() + len(" p. m.")]
    if hour < 12 and _AFTERNOON.search(around):
        hour += 12
    elif hour == 12 and _MORNING.search(around):
        hour = 0
    return Moment.of([*day, hour, minute, second])
