"""Times and positions as cameras give them. Times are seconds, and NaN stands for unknown."""

import numpy as np

from phototagger.core.arrays import Ints, Mask, Matrix, Vector

HOUR, DAY = 3600, 86400
_EARTH_KM = 6371

_MOST_IN_A_SECOND = 40  # More than a camera's burst.
_MOST_WITHOUT_SHUTTER = 100  # In a day.
_BORROWING_SECONDS = HOUR
_OUTING_SECONDS, _OUTING_KM = 6 * HOUR, 30


def points_of(positions: Matrix) -> Matrix:
    """Return latitudes and longitudes as points on the unit sphere."""
    north, east = np.radians(positions).T
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], -1)


def position_of(point: Vector) -> tuple[float, float]:
    x, y, z = point
    return float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))


def kilometres(cosines: Matrix) -> Matrix:
    """Return the straight distance between points with these dot products."""
    distances: Matrix = np.asarray(1 - cosines)  # In place from here: every photo has one.
    np.sqrt(distances.clip(0, out=distances), out=distances)
    distances *= _EARTH_KM * np.sqrt(2)
    return distances


def plausible_times(clock: Vector, from_camera: Mask, now: float) -> Vector:
    """Return what clocks showed, without the times that say nothing of when a photo was taken."""
    # Exactly midnight is a date without a time.
    clock = np.where((clock % DAY == 0) | (clock > now + 2 * DAY), np.nan, clock)
    clock[_never_set(clock)] = np.nan
    clock[_alike(clock) > _MOST_IN_A_SECOND] = np.nan
    scanned_on = np.where(from_camera, np.nan, clock // DAY)
    clock[_alike(scanned_on) > _MOST_WITHOUT_SHUTTER] = np.nan
    return clock


def _never_set(clock: Vector) -> Mask:
    """Tell which times are on a New Year's Day whose photos start in a clock's first hour.

    Such a clock starts at midnight or noon. A party has photos from the evening before.
    """
    known = np.flatnonzero(~np.isnan(clock))
    order = known[np.argsort(clock[known], kind="stable")]
    times = clock[order]
    years = times.astype("M8[s]").astype("M8[Y]").astype("M8[s]").astype(float)
    follows = np.diff(times, prepend=-np.inf) < DAY
    into_year = times - years
    starts = ~follows & ((into_year < HOUR) | (abs(into_year - DAY / 2 - 150) <= 150))
    unset = np.zeros(len(clock), bool)
    unset[order] = np.isin(years, years[starts]) & (into_year < DAY)
    return unset


def _alike(values: Vector) -> Ints:
    """Return how often each value occurs: 1 for NaN."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True, equal_nan=False)
    return counts.take(which)


def beside(times: Vector, known: Vector) -> Ints:
    """Return 2 × times: the places in `known`, which is sorted, just before and after each."""
    after = np.searchsorted(known, times)
    return np.stack([after - 1, after]).clip(0, len(known) - 1)


def universal_times(clock: Vector, zones: Vector) -> Vector:
    """Return UTC. A clock of no known zone is taken to agree with the nearest that has one."""
    zoned = np.flatnonzero(~np.isnan(clock + zones))
    if not len(zoned):
        return clock
    zoned = zoned[np.argsort(clock[zoned], kind="stable")]
    before, after = zoned[beside(clock, clock[zoned])]
    nearest = np.where(clock - clock[before] <= clock[after] - clock, before, after)
    return clock - np.where(np.isnan(zones), zones[nearest], zones)


def borrowed_points(times: Vector, points: Matrix) -> Matrix:
    """Give photos without a position that of the nearest in time, if it is of the same hour."""
    placed = np.flatnonzero(~np.isnan(times + points[:, 0]))
    if not len(placed):
        return points
    placed = placed[np.argsort(times[placed], kind="stable")]
    lacking = np.flatnonzero(np.isnan(points[:, 0]))
    lenders = placed[beside(times[lacking], times[placed])]
    gaps = abs(times[lenders] - times[lacking])
    close = gaps <= _BORROWING_SECONDS
    # On a flight, or with two phones in two towns, neither position is safe.
    apart = kilometres((points[lenders[0]] * points[lenders[1]]).sum(axis=1)) > _OUTING_KM
    safe = close.any(axis=0) & ~(close.all(axis=0) & apart)
    points = points.copy()
    points[lacking[safe]] = points[np.where(gaps[0] <= gaps[1], lenders[0], lenders[1])[safe]]
    return points


def outings(times: Vector, points: Matrix) -> Ints:
    """Number the runs of photos that are close in time and place, in order. Undated ones get −1."""
    dated = np.flatnonzero(~np.isnan(times))
    order = dated[np.argsort(times[dated], kind="stable")]
    starts = np.diff(times[order], prepend=-np.inf) > _OUTING_SECONDS
    placed = np.flatnonzero(~np.isnan(points[order, 0]))
    route, run = points[order[placed]], starts.cumsum()[placed]
    leaps = kilometres((route[1:] * route[:-1]).sum(axis=1)) > _OUTING_KM
    starts[placed[1:][leaps & (run[1:] == run[:-1])]] = True
    numbers = np.full(len(times), -1)
    numbers[order] = starts.cumsum() - 1
    return numbers
