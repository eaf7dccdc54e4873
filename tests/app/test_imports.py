"""A long import in the window's model: its time left, pausing it, and going ahead of it."""

import threading
from contextlib import closing

import pytest

from phototagger.app.jobs.pace import Pace, in_words
from phototagger.importing import schedule, worker
from tests.app.test_app import Headless
from tests.collection import sidecar_of


def test_the_time_left_follows_the_pace_and_not_the_start_or_a_sleep():
    pace = Pace()
    assert {pace.seconds_left("a", 0, 90_000, now) for now in range(20)} == {None}
    steady = [pace.seconds_left("a", 10 * n, 90_000, 20 + n) for n in range(1, 1001)]
    assert (steady[0], steady[10], steady[-1]) == (None, 8989, 8000)
    assert pace.seconds_left("a", 10_010, 90_000, 40_000) == pytest.approx(8000, rel=0.05)
    slower = [pace.seconds_left("a", 10_010 + n, 90_000, 40_000 + n) for n in range(1, 700)]
    assert slower[-1] == 90_000 - 10_709
    assert pace.seconds_left("b", 500, 90_000, 40_700) is None


def test_the_time_left_is_rounded():
    words = map(in_words, [1, 33, 100, 3500, 8100, 45_000])
    assert [*words] == ["5 s", "35 s", "2 min", "1 h", "2 h 20 min", "12 h"]


@pytest.fixture
def app(collection, skimming, monkeypatch):
    """It is importing twelve photos, and reads the second only once it may `go_on`."""
    reached, go_on = threading.Event(), threading.Event()

    def perform(task):
        if isinstance(task, worker.ReadTask) and not go_on.is_set():
            reached.set()
            go_on.wait(120)
        return worker.perform(task)

    monkeypatch.setattr(schedule, "perform", perform)
    monkeypatch.setattr("phototagger.app.jobs.imports._WORTH_STOPPING", 0)
    for number in range(12):
        collection.add(f"first/{number}.jpg")
    with closing(Headless(collection.library)) as app:
        app.go_on, app.sayings = go_on.set, []
        app.said.connect(app.sayings.append)
        app.jobs.add(collection.folder / "first", descriptor="classic")
        assert reached.wait(120)
        yield app
        go_on.set()
        assert app.errors == []


def test_a_paused_import_goes_on_and_counts_all_its_photos(app):
    app.jobs.imports.pause()
    app.go_on()
    app.settle()
    assert app.library.catalog().photos.unread > 0
    assert app.sayings == []
    app.do("pause")
    assert (app.library.undescribed(), app.sayings[0]) == (0, "12 photos added.")
    assert "pause" not in app.enabled()


def test_a_write_goes_ahead_of_a_long_import(app, collection):
    app.library.accept("heron", photo := collection.folder / "first/0.jpg")
    app.jobs.write()
    app.go_on()
    app.settle()
    assert app.sayings[:2] == ["Wrote 1 file.", "12 photos added."]
    assert sidecar_of(photo).exists()


def test_a_second_folder_joins_a_long_import(app, collection):
    app.jobs.add(collection.add("second/a.jpg").parent)
    app.go_on()
    app.settle()
    assert app.sayings[0] == "13 photos added."
