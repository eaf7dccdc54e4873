import numpy as np
import pytest

from phototagger.algorithms import context

FLORENCE, SIENA, NOWHERE = (43.775, 11.25), (43.32, 11.33), (np.nan, np.nan)


def seconds(*times):
    return np.array(times, "M8[s]").astype(float)


def points(*positions):
    return context.points_of(np.array(positions))


def known(clock, from_camera=True):
    (now,) = seconds("2025-01-01")
    return (
        ~np.isnan(context.plausible_times(clock, np.full(len(clock), from_camera), now))
    ).tolist()


def test_distances_are_those_on_the_globe():
    florence, siena, west, east = points(FLORENCE, SIENA, (0, 179.95), (0, -179.95))
    assert context.kilometres(florence @ siena) == pytest.approx(51, abs=0.1)
    assert context.kilometres(west @ east) == pytest.approx(11.1, abs=0.1)
    assert context.position_of(siena) == pytest.approx(SIENA)


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["2000-01-01T00:00:41", "2000-01-01T03:10", "2000-03-01T00:20"], [False, False, True]),
        (["2007-01-01T12:00:30"], [False]),
        (["2019-12-31T23:40", "2020-01-01T00:05"], [True, True]),
        (["2020-01-01T10:30"], [True]),
        (["1985-06-01T00:00:00", "2037-02-03T04:05"], [False, False]),
    ],
)
def test_a_clock_that_was_never_set_is_unknown_but_new_years_eve_is_not(times, expected):
    assert known(seconds(*times)) == expected


def test_an_afternoon_of_scans_is_unknown_but_a_wedding_is_not():
    afternoon = seconds("2015-04-12T13:00") + 12 * np.arange(1000)
    assert not any(known(afternoon, from_camera=False))
    assert all(known(afternoon))
    assert not any(known(np.repeat(afternoon[:1], 50)))


def test_a_clock_without_a_zone_takes_that_of_the_nearest():
    clock = seconds("2020-05-01T12:00", "2020-05-01T12:30", "2020-08-01T12:00")
    times = context.universal_times(clock, np.array([7200, np.nan, -18000]))
    assert (clock - times).tolist() == [7200, 7200, -18000]


def test_a_position_is_lent_for_an_hour_unless_two_disagree():
    times = np.array([0, 0.5, 3, 10, 10.5, 11]) * context.HOUR
    lent = context.borrowed_points(
        times, points(FLORENCE, *[NOWHERE] * 2, FLORENCE, NOWHERE, SIENA)
    )
    assert (lent[1] == lent[0]).all()
    assert np.isnan(lent[:, 0]).tolist() == [False, False, True, False, True, False]


def test_a_night_or_a_leap_ends_an_outing():
    times = np.array([9, 10, 11, 12, 33, np.nan]) * context.HOUR
    route = points(FLORENCE, NOWHERE, SIENA, SIENA, SIENA, SIENA)
    assert context.outings(times, route).tolist() == [0, 0, 1, 1, 2, -1]
