"""Dates, ratings, captions, the loupe, and coming back after a restart."""

from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDrag

from phototagger.app.views import View
from tests.collection import sidecar_of, state_elsewhere
from tests.media.samples import scene

DAYS = [datetime(2019, 3, 9), datetime(2021, 12, 24), datetime(2022, 7, 4)]


@pytest.fixture
def dated(collection):
    for day in DAYS:
        (folder := collection.folder / str(day.year)).mkdir()
        for minute in range(22):
            exif = Image.Exif()
            exif[0x0110] = "X100V"
            exif[0x8769] = {0x9003: f"{day:%Y:%m:%d} 10:{minute:02}:00"}
            scene(day.year + minute).save(folder / f"{minute}.jpg", exif=exif)
    state_elsewhere(sidecar_of(folder / "21.jpg"), rating=4, caption="Fireworks, at last")
    collection.scan()
    return collection.library


def test_the_newest_come_first_and_a_heading_selects_its_day(open_window, dated):
    user = open_window(dated)
    assert user.photo.taken_at == datetime(2022, 7, 4, 10, 21)
    assert user.grid.periods.title(0) == "Monday 4 July 2022"
    user.click(user.grid.viewport(), QPoint(60, 10))
    assert user.app.selection == user.grid.ids[:22].tolist()
    user.click_row(user.grid, 21)
    user.press("Down")
    assert user.photo.taken_at.year == 2021
    user.press("Shift+End")
    assert {user.library.photo(each).taken_at.year for each in user.app.selection} == {2019, 2021}
    assert user.grid.visible_rows()[-1] == 65


def test_the_scrubber_goes_to_a_year(open_window, dated):
    user = open_window(dated)
    scrubber = user.window.photos.scrubber
    heights = {text: y for y, text in scrubber.marks.items() if text}
    assert [*heights] == ["2022", "2021", "2019"]
    user.click(scrubber, QPoint(10, heights["2021"] + 1))
    assert user.grid.visible_rows()[0] == 22
    assert scrubber.bubble.text() == "December 2021"
    user.window.photos.sort.setFocus()
    user.press("Down", "Down")
    assert not scrubber.isVisible()


def test_ratings_and_captions_are_shown_edited_and_undone(open_window, dated):
    user = open_window(dated)
    details, first = user.window.inspector.details, user.photo.id
    assert (details.stars.rating, details.caption.text()) == (4, "Fireworks, at last")
    assert [line.text() for line in details.lines[:2]] == ["4 July 2022, 10:21", "X100V"]
    user.press("2", "Shift+T")
    user.type("Home 5")
    user.press("Return")
    assert (user.photo.rating, user.photo.caption) == (2, "Home 5")
    user.press("Shift+T")
    user.type("never mind")
    user.press("Esc")
    assert user.photo.caption == details.caption.text() == "Home 5"
    user.press("Shift+T")
    user.type("Left half typed")
    user.click_row(user.grid, 1)
    assert (user.library.photo(first).caption, user.photo.caption) == ("Left half typed", None)
    user.click(details.stars.buttons[2])
    assert user.photo.rating == 3
    user.press(*["Ctrl+Z"] * 4, "Left")
    assert (details.stars.rating, details.caption.text()) == (4, "Fireworks, at last")


def test_the_loupe_takes_the_room(user):
    window = user.window
    user.press("E")
    assert not window.inspector.preview.isVisible()
    user.press("F", "Right")
    assert window.isFullScreen()
    assert window.photos.loupe.size() == window.size()
    user.press("Esc")
    assert not window.isFullScreen()
    assert window.inspector.isVisible()
    assert window.menuBar().isVisible()


def test_a_drag_carries_the_files(user, monkeypatch):
    dragged = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, *_: dragged.extend(drag.mimeData().urls()))
    user.click_row(user.grid, 1, Qt.ShiftModifier)
    viewport = user.grid.viewport()
    user.qtbot.mousePress(viewport, Qt.LeftButton, pos=QPoint(50, 50))
    for x in 70, 90, 110:
        user.qtbot.mouseMove(viewport, QPoint(x, 50))
    user.qtbot.mouseRelease(viewport, Qt.LeftButton)
    paths = {user.library.photo(int(photo)).path for photo in user.grid.ids[:2]}
    assert {Path(url.toLocalFile()) for url in dragged} == paths


def test_a_restart_returns_to_the_same_view_and_photo(open_window, dated, collection):
    user = open_window(dated)
    user.go(folder := str(collection.folder / "2021"))
    user.press("End", "Left", "E")
    photo = user.photo.id
    user.close()
    user = open_window(dated)
    assert (user.app.browser.view, user.photo.id) == (View("folder", folder), photo)
    assert user.window.photos.loupe.isVisible()
    user.press("Ctrl+R")
    user.type("snow")
    user.press("Return")
    page = user.window.review.sheet.ids.tolist()
    user.close()
    user = open_window(dated)
    assert user.window.review.sheet.ids.tolist() == page
    assert user.window.review.scope.currentText() == "In “2021”"


def test_a_place_that_is_gone_gives_way_to_all_photos(open_window, dated, collection):
    user = open_window(dated)
    user.go(folder := str(collection.folder / "2021"))
    user.close()
    dated.forget(folder)
    assert len(open_window(dated).grid.ids) == 44


def test_the_panels_stand_aside_for_the_loupe_until_they_are_wanted(user):
    window = user.window
    user.press("E")
    assert (window.sidebar.isVisible(), window.strip.isVisible()) == (False, False)
    user.press("S")
    assert window.strip.list.hasFocus()
    user.press("Ctrl+L")
    assert window.sidebar.hasFocus()
    user.press("G", "E", "R")
    assert (window.sidebar.isVisible(), window.strip.isVisible()) == (False, True)
    user.press("G")
    assert window.sidebar.isVisible()
