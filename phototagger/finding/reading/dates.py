"""Dates as people type them: 2022, 2022-07, july 2022, 4 july 2022, and ranges of these."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import numpy as np

# Not `calendar`'s, which follow the locale.
_MONTHS = "January February March April May June July August September October November December"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,})", r"(?P<year>\d{4})"
_FORMS = (
    rf"{_YEAR}(?:[-/](?P<month>\d\d)(?:[-/](?P<day>\d\d))?)?",
    rf"(?:{_DAY} )?{_MONTH},? {_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_RELATIVE = {
    "today": ("D", 0),
    "yesterday": ("D", 1),
    "this month": ("M", 0),
    "last month": ("M", 1),
    "this year": ("Y", 0),
    "last year": ("Y", 1),
}


class Period(NamedTuple):
    """Each end is a year, a month or a day, which is included whole, or "" for none."""

    first: str
    last: str

    def __str__(self) -> str:
        return self.first if self.first == self.last != "" else f"{self.first}..{self.last}"

    @property
    def bounds(self) -> tuple[np.datetime64, np.datetime64]:
        return np.datetime64(self.first or "0001"), np.datetime64(self.last or "9999") + 1

    @property
    def label(self) -> str:
        first, last = map(_in_words, self)
        if first and last:
            return first if first == last else f"{first} to {last}"
        return f"{first} or later" if first else f"{last} or earlier" if last else "Any date"


def period(text: str) -> Period | None:
    first, is_range, last = text.partition("..")
    ends = _date(first), _date(last if is_range else first)
    return None if ends[0] is None or ends[1] is None else Period(ends[0], ends[1])


def _date(text: str) -> str | None:
    if not (text := text.strip().lower()):
        return ""
    if text in _RELATIVE:
        unit, back = _RELATIVE[text]
        return str(np.datetime64(datetime.now()).astype(f"M8[{unit}]") - back)
    for form in _FORMS:
        if match := re.fullmatch(form, text, re.ASCII):
            year, month, day = match.group("year", "month", "day")
            for number, name in enumerate(_MONTHS.lower().split(), 1):
                month = str(number) if month and name.startswith(month) else month
            written = "-".join(each.zfill(2) for each in (year, month, day) if each)
            with suppress(ValueError):  # A thirteenth month.
                return str(np.datetime64(written))
    return None


def _in_words(date: str) -> str:
    year, *rest = date.split("-")
    month = [_MONTHS.split()[int(each) - 1] for each in rest[:1]]
    return " ".join([*(each.lstrip("0") for each in rest[1:]), *month, year])
