"""When and where each photo was taken, and its folder, as far as that can be trusted."""

import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms import context
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.store.tables.files import Columns


class Context(NamedTuple):
    """Of some photos, a row each. NaN stands for unknown."""

    time: Vector
    """In seconds, comparable between time zones."""
    point: Matrix
    """On the unit sphere."""
    folder: Vector
    """A number that photos of one folder share."""

    def take(self, rows: Ints | list[int]) -> "Context":
        return Context(self.time[rows], self.point.take(rows, axis=0), self.folder[rows])


UNKNOWN = Context(np.full(1, np.nan), np.full((1, 3), np.nan), np.full(1, np.nan))


class Contexts:
    """Arrays are indexed by photo id."""

    COLUMNS = ("photo", "taken_at", "zone", "position", "has_shutter")
    """Those that they follow from."""

    def __init__(self, files: Columns, ids: Ints, folders: tuple[dict[str, int], Ints]) -> None:
        """`folders` gives each folder's number, and that of each of the photos `ids`."""
        size = int(ids.max(initial=0)) + 1

        def by_photo(values: Matrix) -> Matrix:
            """A RAW and its JPEG may each lack what the other has."""
            known = np.flatnonzero(~np.isnan(values[:, 0]))[::-1]
            found = np.full((size, values.shape[1]), np.nan)
            found[files.photo[known]] = values[known]
            return found

        seconds = np.where(np.isnat(files.taken_at), np.nan, files.taken_at.astype(float))
        clock, self._zones = by_photo(np.stack([seconds, _seconds(files.zone)], axis=1)).T
        self._points = context.points_of(by_photo(files.position))
        from_camera = ~np.isnan(self._points[:, 0])
        from_camera[files.photo[files.has_shutter]] = True
        self.clock = context.plausible_times(clock, from_camera, time.time())
        self._numbers, numbers = folders[0], np.full(size, np.nan)
        if len(self._numbers) > 1:  # One folder tells no photos apart.
            numbers[ids] = folders[1]
        times = context.universal_times(self.clock, self._zones)
        self.all = Context(times, context.borrowed_points(times, self._points), numbers)

    @cached_property
    def days(self) -> Vector:
        """By the camera's clock. A day runs to four in the morning, so that a party is in one."""
        return (self.clock - 4 * context.HOUR) // context.DAY

    @cached_property
    def by_time(self) -> Ints:
        """Every id, with those of unknown time last."""
        return self.all.time.argsort(kind="stable")

    @cached_property
    def outings(self) -> Ints:
        return context.outings(self.all.time, self.all.point)

    def of_file(self, path: Path, fields: Mapping[str, str | None]) -> Context:
        """Return the context that a photo from outside would have in the library."""
        date, position = fields["date"], fields["position"] or "nan,nan"
        seconds = np.datetime64(date, "s").astype(float) if date else np.nan
        # The photos around it tell whether its clock was set, and lend their zone and position.
        near = np.flatnonzero(abs(self.clock - seconds) < 30 * context.DAY)
        clock = np.append(self.clock[near], seconds)
        clock = context.plausible_times(clock, np.ones(len(clock), bool), time.time())
        zone = _seconds(np.array([fields["zone"] or "nan"], float))
        times = context.universal_times(clock, np.append(self._zones[near], zone))
        point = context.points_of(np.array([position.split(",")], float))
        points = context.borrowed_points(times, np.vstack([self._points[near], point]))
        folder = self._numbers.get(str(path.parent), np.nan) if len(self._numbers) > 1 else np.nan
        return Context(times[-1:], points[-1:], np.array([folder]))


def _seconds(zones: Vector) -> Vector:
    """Return offsets that are written as 530 for +05:30."""
    hours = np.trunc(zones / 100)
    seconds: Vector = hours * context.HOUR + (zones - 100 * hours) * 60
    return seconds
