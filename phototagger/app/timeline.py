"""Where each photo of a grid lies: in lines, under the headings of its day, month or year."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints

Dates = NDArray[np.datetime64]

_FEWEST_UNDER_A_HEADING = 12  # On average. With fewer, headings would crowd out the photos.


class Periods(NamedTuple):
    """The runs of photos that share a day, a month or a year."""

    starts: Ints
    dates: Dates

    @classmethod
    def of(cls, taken: Dates) -> "Periods":
        """Group photos that are in order of time. If none has a date, there is no period."""
        periods = cls(np.arange(len(taken)), taken)
        for unit in "DMY":
            periods = periods.by(unit)
            if len(taken) >= _FEWEST_UNDER_A_HEADING * len(periods.starts):
                break
        return NO_PERIODS if np.isnat(periods.dates).all() else periods

    def by(self, unit: str) -> "Periods":
        dates = self.dates.astype(f"M8[{unit}]")
        numbers = dates.view(np.int64)  # As dates, one that is unknown would not equal the next.
        changes = np.append(len(dates) > 0, numbers[1:] != numbers[:-1])[: len(dates)]
        return Periods(self.starts[changes], dates[changes])

    def title(self, period: int, finest: str = "D") -> str:
        if not (date := self.dates[period].item()):
            return "No date"
        units = finest, np.datetime_data(self.dates.dtype)[0]
        if "Y" in units:
            return str(date.year)
        return f"{date:%B} {date.year}" if "M" in units else f"{date:%A} {date.day} {date:%B %Y}"


NO_PERIODS = Periods(np.empty(0, int), np.empty(0, "M8[D]"))


class Timeline:
    """A photo is given by its row in the listing, and lengths are in pixels."""

    def __init__(
        self, count: int, periods: Periods, columns: int, cell: tuple[int, int], heading: int
    ) -> None:
        self.count, self.periods, self.columns = count, periods, columns
        self.width, self.line = cell
        self.heading = heading if len(periods.starts) else 0
        self._starts = np.append(periods.starts if self.heading else 0, count)
        lines = -(-np.diff(self._starts) // columns)
        self.tops = np.append(0, np.cumsum(lines * self.line + self.heading))
        """Of each period's heading, and last the height of the whole."""

    def rows_of(self, period: int) -> range:
        return range(*self._starts[period : period + 2].tolist())

    def period_at(self, y: int) -> int:
        return max(int(self.tops[:-1].searchsorted(y, "right")) - 1, 0)

    def corner(self, row: int) -> tuple[int, int]:
        period = int(self._starts[:-1].searchsorted(row, "right")) - 1
        line, column = divmod(row - int(self._starts[period]), self.columns)
        return column * self.width, int(self.tops[period]) + self.heading + line * self.line

    def nearest(self, x: int, y: int) -> int:
        """Return the photo at a point, or the one that a person would say is next to it."""
        rows = self.rows_of(period := self.period_at(y))
        line = max(y - int(self.tops[period]) - self.heading, 0) // self.line
        column = min(max(x // self.width, 0), self.columns - 1)
        return min(rows.start + line * self.columns + column, rows.stop - 1)

    def between(self, top: int, bottom: int) -> range:
        return range(max(self.nearest(0, top), 0), self.nearest(1 << 20, bottom) + 1)

    def moved(self, row: int, lines: int) -> int:
        """Return the photo that lies so many lines further down, or up."""
        for _ in range(abs(lines)):
            x, y = self.corner(row)
            is_first = y - self.heading == self.tops[self.period_at(y)]
            beyond = y + self.line if lines > 0 else y - 1 - self.heading * is_first
            row = self.nearest(x, beyond) if 0 <= beyond < self.tops[-1] else row
        return row
