"""The main job, from an empty window to the next day."""

import re
import shutil

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent
from PySide6.QtWidgets import QDialog

from phototagger import Library
from phototagger.core.log import log_file, logging_to_file
from phototagger.media.writing import write_sidecar
from tests.conftest import TAGGED

NEEDS_TRAINING = Library.needs_training


def tool(user, text):
    action = user.menus[text]
    return next(w for w in action.associatedObjects() if w.inherits("QToolButton"))


def test_a_folder_in_and_tags_out_by_mouse(open_window, scenes, tmp_path, monkeypatch):
    folder = shutil.copytree(next(iter(scenes)).parent, tmp_path / "photos")
    for path, tags in [*scenes.items()][:TAGGED]:
        write_sidecar(folder / f"{path.name}.xmp", [tuple(tag.split("|")) for tag in tags], [])
    with Library.open(tmp_path / "library") as library:
        user = open_window(library)
    window = user.window
    assert "Download (1,535 MB)" in window.offer.get.text()
    monkeypatch.setattr(user.app, "ask_path", lambda *_: folder)
    user.click(window.welcome.add)
    assert len(user.grid.ids) == 120

    user.click(tool(user, "train"))
    assert "Trained on 90 photos" in window.status.notice.text()
    user.go("untagged")
    user.click_row(user.grid, 2)
    photo, (first, second, *_) = user.photo, user.app.suggested.shown
    assert {first.tag, second.tag} == set(scenes[next(iter(scenes)).with_name(photo.path.name)])
    rows = user.suggestions.rows
    assert rows[0].confidence.text().endswith("%")
    assert user.window.inspector.voters.photos[0].photo
    places = [row.mapTo(window, row.rect().center()) for row in rows[:2]]
    user.click(rows[0].accept)
    user.click(rows[1].reject)
    assert (user.photo.tags, user.photo.rejected) == ((first.tag,), (second.tag,))
    assert [row.property("state") for row in rows[:2]] == ["accepted", "rejected"]
    assert [row.mapTo(window, row.rect().center()) for row in rows[:2]] == places
    assert len(user.grid.ids) == 30

    plain = window.strip.list.ids.tolist()
    user.click(tool(user, "rerank"))
    assert window.strip.list.ids.tolist() != plain
    assert any("↑" in mark for mark in window.strip.list.marks.values())
    assert re.fullmatch(r"RL-Sim\* .*: [\d.]+ ms", window.strip.timing.text())
    neighbour = window.strip.list.ids[1]
    user.click_row(window.strip.list, 1)
    assert user.photo.id == neighbour
    user.click(window.strip.back)
    assert user.photo.id == photo.id

    user.close()
    again = open_window(library)
    assert again.library.photo(photo.id).rejected == (second.tag,)
    assert again.menus["rerank"].isChecked()
    again.go("model")
    assert again.window.model.summary.text().startswith("Trained on 90 photos")


def test_the_whole_job_without_the_mouse(open_window, untagged, scenes, monkeypatch):
    user = open_window(untagged)
    first, tag = user.photo, scenes[user.photo.path][0].split("|")[1]
    user.press("T")
    user.type(tag)
    user.press("Return", "Esc", "S", "Right", "Return", "Esc")
    assert user.photo.id != first.id
    assert user.app.suggested.shown[0].tag == tag
    user.press("A")
    assert user.chips == {tag: "confirmed"}
    user.press("Ctrl+Z", "X")
    assert user.chips == {tag: "rejected"}
    user.press("N", "Return")
    assert user.window.photos.loupe.isVisible()
    user.press("Z")
    assert user.window.photos.loupe.zoom == 1
    user.press("G", "Ctrl+R")
    user.type("7")
    user.press("Return", "Right", "Right", "Space", "Return", "Ctrl+T", "Ctrl+F")
    user.type("7")
    user.press("Return")
    assert user.grid.hasFocus()
    assert len(user.grid.ids) == user.library.tags()["7"] == 3
    user.press("R")
    assert user.window.strip.timing.isVisible()
    user.press("?")
    assert any(each.windowTitle() == "Keys" for each in user.window.findChildren(QDialog))


def test_closing_in_the_middle_of_training_keeps_every_decision(user, fresh):
    steps = []
    user.app.learning.progressed.connect(steps.append)
    user.press("Ctrl+T", settle=False)
    user.wait_for(lambda: any(step and step.stage for step in steps))
    user.press("T", settle=False)
    user.type("last")
    user.press("Return", settle=False)
    assert user.app.learning.has("train")
    user.close()
    with Library.open(user.library.folder) as library:
        assert library.tags()["last"] == 1
        assert not library.suggest(fresh[0])[0].suggestions[0].calibrated


def test_training_can_be_cancelled_and_starts_by_itself(user, monkeypatch):
    user.press("Ctrl+T", settle=False)
    user.wait_for(user.window.status.learning.isVisible)
    user.click(user.window.status.learning.cancel)
    assert user.library.last_training() is None
    monkeypatch.setattr(Library, "needs_training", NEEDS_TRAINING)
    user.go("waiting")
    assert user.library.last_training().tagged == TAGGED
    assert not user.library.needs_training()


def test_dropping_a_photo_shows_its_like_and_a_folder_is_added(user, fresh, tmp_path):
    (tmp_path / "more").mkdir()
    outsider = shutil.copy(fresh[3], tmp_path / "more")
    for dropped in outsider, tmp_path / "more":
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(dropped)])
        user.window.dropEvent(
            QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
        )
        user.settle()
        assert user.photo.path == fresh[3]
    assert len(user.library.photos()) == 121


def test_the_window_notices_a_command(user, tagged):
    tagged.accept("from outside", user.photo.id)
    user.wait_for(lambda: "from outside" in user.chips)


def test_an_unexpected_error_is_logged_and_the_window_goes_on(user):
    with logging_to_file():
        user.app.edit(lambda: 1 / 0)
        user.settle()
    message = user.errors.pop()
    assert user.window.error.isVisible()
    assert "ZeroDivisionError" in log_file().read_text("utf-8")
    assert str(log_file()) in message
    user.press("Esc", "Right")
    assert not user.window.error.isVisible()
    assert user.grid.currentIndex().row() == 1


def test_help_opens_the_log(user, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    with logging_to_file():
        user.choose("log")
    assert opened == [QUrl.fromLocalFile(log_file())]


def test_a_closed_dialog_no_longer_listens(user):
    listeners = len(user.app.inputs_changed.listeners)
    user.press("Ctrl+,", settle=False)
    user.window.findChild(QDialog).close()
    user.wait_for(lambda: len(user.app.inputs_changed.listeners) == listeners)
    user.settle()
