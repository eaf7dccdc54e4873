import pytest
from PySide6.QtCore import Qt

from phototagger.app.pages.review import YES
from phototagger.gui.dialogs.bulk import BulkDialog


def start(user, tag):
    user.press("Ctrl+R")
    user.type(tag)
    user.press("Return")
    sheet = user.window.review.sheet
    user.wait_for(lambda: len(user.app.review.seen) == len(sheet.ids))
    return sheet, sheet.ids.tolist()


def decided(user, query):
    return {photo.id for photo in user.library.photos(query)}


def test_a_page_is_marked_confirmed_and_undone(user):
    sheet, page = start(user, "mine")
    assert sheet.visualRect(sheet.model().index(len(page) - 1, 0)).bottom() <= sheet.height()
    user.click_row(sheet, 5)
    user.click_row(sheet, 2, Qt.ControlModifier)
    user.click_row(sheet, 8, Qt.ControlModifier)
    user.click_row(sheet, 10, Qt.ShiftModifier)
    user.press("Right", "Shift+Right", "S", "Return")
    right = {page[row] for row in (0, 1, 3, 4, 5, 8, 9, 10)}
    assert decided(user, "mine") == right
    assert decided(user, "rejected:mine") == set(page) - right - {page[11], page[12]}
    assert set(sheet.ids.tolist()).isdisjoint(page)
    assert "8 found" in user.window.review.status.text()
    user.press("Ctrl+Z")
    assert "mine" not in user.library.tags()
    assert page[0] in sheet.ids


def test_a_photo_that_was_never_on_screen_is_never_decided(user, monkeypatch):
    pictures, slow = user.app.pictures, user.library.review("mine")[0].id
    get, digest = pictures.get, user.app.catalog.photos[slow].thumbnail
    monkeypatch.setattr(
        pictures, "get", lambda its, *size: None if its == digest else get(its, *size)
    )
    user.press("Ctrl+R")
    user.type("mine")
    user.press("Return")
    page = set(user.window.review.sheet.ids.tolist())
    user.press("A", "Return")
    assert decided(user, "mine") == page - {slow} != page
    assert decided(user, "rejected:mine") == set()


def test_a_review_says_when_little_is_left(user, scenes):
    sheet, page = start(user, "city")
    right = [
        row
        for row, photo in enumerate(page)
        if "place|city" in scenes[user.library.photo(photo).path]
    ]
    assert right == [*range(len(right))]
    user.click_row(sheet, right[-1])
    user.click(user.window.review.confirm)
    assert "Few likely photos are left" in user.window.review.status.text()


def test_the_queue_lists_what_waits(user):
    user.press("Ctrl+T")
    user.go("waiting")
    waiting = user.app.waiting
    counts = [each.photos for each in waiting.tags]
    assert counts == sorted(counts, reverse=True)
    assert sum(counts) >= 50
    user.wait_for(lambda: waiting.sample(waiting.tags[1]))
    sample = waiting.sample(waiting.tags[1])
    user.click_row(user.window.waiting.list, 1)
    assert user.window.review.sheet.ids[: len(sample)].tolist() == sample


def test_right_up_to_here_keeps_flips(user):
    sheet, _ = start(user, "mine")
    for row in 1, 6:
        user.click_row(sheet, row, Qt.ControlModifier)
    user.click_row(sheet, 1, Qt.ControlModifier)
    user.click_row(sheet, 3)
    assert [row for row, mark in enumerate(user.app.review.marks) if mark == YES] == [0, 2, 3, 6]
    user.press("N")
    assert YES not in user.app.review.marks


@pytest.mark.parametrize("way", ["search", "selection"])
def test_a_review_keeps_to_what_was_being_looked_at(user, way):
    if way == "search":
        user.press("Ctrl+F")
        user.type("night")
        user.press("Return")
        within = set(user.grid.ids.tolist())
    else:
        user.click_row(user.grid, 4, Qt.ShiftModifier)
        within = set(user.app.selection)
    sheet, page = start(user, "mine")
    assert set(page) <= within
    while len(sheet.ids):
        user.wait_for(lambda: len(user.app.review.seen) == len(sheet.ids))
        user.press("A", "Return")
    assert decided(user, "mine") == within
    user.window.review.scope.setFocus()
    user.press("Home")
    assert len(sheet.ids)
    assert within.isdisjoint(sheet.ids.tolist())


def test_a_key_enlarges_the_photo_under_the_pointer(user):
    sheet, page = start(user, "mine")
    enlarged = user.window.review.enlarged
    user.point_at(sheet.viewport(), sheet.visualRect(sheet.model().index(4, 0)).center())
    user.press("Z")
    assert (enlarged.isVisible(), enlarged.wanted()) == (True, page[4])
    user.press("Right", "X")
    assert (enlarged.wanted(), user.app.review.marks[5]) == (page[5], YES)
    user.press("Esc")
    assert sheet.isVisible()
    assert not enlarged.isVisible()


def test_resizing_keeps_the_marks_and_the_sidebar_still_works(user):
    sheet, page = start(user, "mine")
    user.click_row(sheet, 1)
    width = sheet.gridSize().width()
    user.press("+", "+")
    assert sheet.gridSize().width() > width
    assert sheet.ids.tolist() == page[: len(sheet.ids)] != page
    assert user.app.review.marks.count(YES) == 2
    user.go("waiting")
    assert user.window.waiting.isVisible()
    user.type("mine")
    user.press("Return")
    user.go("place|city")
    assert user.grid.isVisible()


def test_bulk_accept_shows_its_least_certain_and_is_one_step(user):
    user.press("Ctrl+T")
    user.choose("bulk")
    dialog = user.window.findChild(BulkDialog)
    assert len(dialog.sample.ids) == 15
    summary = dialog.summary.text()
    user.click(dialog.confirm)
    user.activate(user.window)
    user.go("unchecked")
    count = len(user.grid.ids)
    assert f"on {count} photos" in summary
    assert set(user.chips.values()) == {"unchecked"}
    user.press("C")
    assert len(decided(user, "is:unchecked")) == count - 1
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(decided(user, "is:untagged")) == 30


def test_a_badge_flips_its_own_photo_only(user):
    sheet, _ = start(user, "mine")
    user.press("N")
    sheet.repaint()
    user.click(sheet.viewport(), sheet._badges[3].center().toPoint())
    assert [row for row, mark in enumerate(user.app.review.marks) if mark == YES] == [3]


def test_leaving_a_review_returns_to_the_same_photos(user):
    user.go("untagged")
    user.press("Right", "Right")
    view, selection = user.app.browser.view, user.app.selection
    start(user, "mine")
    user.press("Esc", "Esc")
    assert user.grid.isVisible()
    assert (user.app.browser.view, user.app.selection) == (view, selection)
