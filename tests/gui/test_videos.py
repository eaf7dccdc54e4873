import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from tests.media.clips import make_clip, make_live_clip
from tests.media.samples import save


@pytest.fixture
def played(monkeypatch):
    names = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not names.append(url.fileName()))
    return names


def test_a_video_plays_from_its_mark_and_from_the_loupe(collection, open_window, played):
    make_clip(collection.folder / "a.mp4")
    collection.add("b.jpg")
    collection.scan()
    user = open_window(collection.library)
    grid, loupe = user.grid, user.window.photos.loupe
    user.wait_for(lambda: grid._marks)
    user.click_row(grid, 0)
    assert played == []
    assert any(
        line.text().startswith("Video, 0:01") for line in user.window.inspector.details.lines
    )

    (mark,) = grid._marks.values()
    spot = grid.visualRect(grid.model().index(0, 0)).topLeft() + QPoint(mark.x + 9, mark.y + 9)
    user.click(grid.viewport(), spot)
    user.click(grid.viewport(), spot, Qt.ShiftModifier)
    user.press("Return")
    assert (played, loupe.isVisible()) == (["a.mp4"], True)

    user.press("Return")
    QTest.mouseDClick(loupe, Qt.LeftButton)
    user.click(loupe, loupe.area().bottomRight().toPoint() - QPoint(30, 30))
    assert (played, loupe.zoom) == (["a.mp4"] * 4, None)

    user.press("Right", "Return")
    QTest.mouseDClick(loupe, Qt.LeftButton)
    assert (len(played), loupe.zoom) == (4, 1)


def test_a_live_photo_zooms_as_a_still_and_plays_its_clip(collection, open_window, played):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2021:06:05 14:30:00"
    save(collection.folder / "IMG_1.jpg", exif=exif)
    make_live_clip(collection.folder / "IMG_1.mp4", "A1")
    collection.scan()
    user = open_window(collection.library)
    user.click_row(user.grid, 0)
    assert not user.photo.video
    assert any("Live Photo" in line.text() for line in user.window.inspector.details.lines)
    user.press("Return", "Return")
    QTest.mouseDClick(loupe := user.window.photos.loupe, Qt.LeftButton)
    assert (played, loupe.zoom) == (["IMG_1.mp4"], 1)
