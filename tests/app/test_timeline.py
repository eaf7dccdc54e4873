import numpy as np
import pytest

from phototagger.app.timeline import NO_PERIODS, Periods, Timeline


def periods(*runs):
    return Periods(np.cumsum([0, *runs[1:-1:2]]), np.array(runs[::2], "M8[D]"))


@pytest.mark.parametrize(
    ("runs", "titles"),
    [
        (("2022-07-05", 13, "2022-07-04", 12), ["Tuesday 5 July 2022", "Monday 4 July 2022"]),
        (("2022-07-05", 9, "2022-07-04", 9, "NaT", 9), ["July 2022", "No date"]),
        (("2022-07-05", 1, "2022-01-01", 1, "0987-01-01", 1), ["2022", "987"]),
        (("NaT", 20), []),
        ((), []),
    ],
)
def test_headings_are_as_fine_as_the_photos_are_many(runs, titles):
    found = Periods.of(np.repeat(np.array(runs[::2], "M8[s]"), np.array(runs[1::2], int)))
    assert [*map(found.title, range(len(found.starts)))] == titles


@pytest.mark.parametrize("columns", [1, 3, 7])
def test_each_photo_is_found_where_it_lies(columns):
    for dated in periods("2022-07-05", 10, "2022-07-04", 1, "NaT", 14), NO_PERIODS:
        timeline = Timeline(25, dated, columns, (100, 80), 30)
        corners = [*map(timeline.corner, range(25))]
        assert len(set(corners)) == 25
        assert timeline.tops[-1] == corners[-1][1] + 80
        for row, (x, y) in enumerate(corners):
            assert timeline.nearest(x, y) == timeline.nearest(x + 99, y + 79) == row
            assert row in timeline.between(y + 40, y + 41)


def test_arrows_cross_headings_and_stop_at_the_ends():
    timeline = Timeline(25, periods("2022-07-05", 10, "2022-07-04", 1, "NaT", 14), 4, (9, 9), 5)
    assert [timeline.moved(3, lines) for lines in range(-1, 5)] == [3, 3, 7, 9, 10, 11]
    assert [timeline.moved(12, -lines) for lines in range(4)] == [12, 10, 8, 4]
    assert timeline.moved(24, 1) == 24
