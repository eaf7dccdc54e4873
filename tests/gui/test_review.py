from PySide6.QtCore import Qt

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
    listed = user.window.waiting.list
    counts = [int(listed.topLevelItem(row).text(2)) for row in range(listed.topLevelItemCount())]
    assert counts == sorted(counts, reverse=True)
    assert sum(counts) >= 50
    user.click_row(listed, 0)
    assert user.window.review.isVisible()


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
