"""Taking results away: exporting, copying, opening, and the first write."""

import io
import json
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from phototagger.gui import desktop
from phototagger.gui.dialogs.export import ExportDialog
from phototagger.gui.dialogs.first_write import FirstWriteDialog
from phototagger.media.metadata.keywords import read_keywords
from tests.collection import sidecar_of
from tests.media.samples import make_dng


@pytest.fixture
def paths(collection):
    made = [collection.add(name) for name in ("a & b.jpg", "c.jpg", "d.jpg")]
    made.append(make_dng(collection.folder / "e.dng", 1))
    collection.scan()
    return made


@pytest.fixture
def user(open_window, collection, paths):
    user = open_window(collection.library)
    user.app.browser.sort_by("name")
    user.settle()
    user.click_row(user.grid, 0)
    return user


def opened(user, kind):
    (dialog,) = (each for each in user.window.findChildren(kind) if each.isVisible())
    user.activate(dialog)
    return dialog


def choose_from_the_context_menu(user, action):
    where = user.grid.visualRect(user.grid.currentIndex()).center()
    event = QContextMenuEvent(QContextMenuEvent.Mouse, where, user.grid.mapToGlobal(where))
    QApplication.sendEvent(user.grid.viewport(), event)
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(user.menus[action]).center())


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_selection_is_exported_resized_and_the_choices_are_remembered(
    user, open_window, tmp_path
):
    user.press("Shift+Right", "T")
    user.type("gull;")
    user.press("Return", "Ctrl+Shift+E")
    dialog = opened(user, ExportDialog)
    assert dialog.which.currentText() == "Selected: 2 photos"
    user.type(str(out := tmp_path / "new" / "out"))
    user.press("Tab", "Tab", "Down", "Tab")
    user.type("48")
    user.press("Return")
    assert user.window.status.notice.text() == f"Exported 2 photos to {out}."
    assert names_in(out) == ["a & b.jpg", "c.jpg"]
    assert Image.open(out / "c.jpg").size == (48, 32)
    assert read_keywords(out / "c.jpg") == [("gull",)]

    user.close()
    user = open_window(user.library)
    user.press("Ctrl+Shift+E")
    dialog = opened(user, ExportDialog)
    assert (dialog.folder.text(), dialog.side.value()) == (str(out), 48)
    assert dialog.side.isEnabled()


def test_everything_listed_is_exported_and_failures_are_listed(user, paths, tmp_path):
    paths[1].unlink()
    choose_from_the_context_menu(user, "export")
    assert opened(user, ExportDialog).which.currentText() == "Selected: 1 photo"
    user.press("Esc")
    user.go("untagged")
    choose_from_the_context_menu(user, "export")
    dialog = opened(user, ExportDialog)
    assert dialog.which.currentText() == "Everything listed: 4 photos"
    user.press("Backspace")
    assert not dialog.confirm.isEnabled()
    user.type(str(tmp_path / "out"))
    user.click(dialog.confirm)
    assert names_in(tmp_path / "out") == ["a & b.jpg", "d.jpg", "e.dng"]
    listed = opened(user, QDialog).findChild(QPlainTextEdit).toPlainText()
    assert listed == f"{paths[1]}\n    The photo is missing."


def test_a_folder_that_cannot_be_made_is_explained(user, paths):
    user.press("Ctrl+Shift+E")
    opened(user, ExportDialog)
    user.type(str(paths[0] / "out"))
    user.press("Return")
    assert user.errors.pop().startswith(f"{paths[0] / 'out'}: ")


def test_files_and_paths_are_copied(user, paths):
    clipboard = QApplication.clipboard()
    paths[2].unlink()
    user.press("F5", "Shift+Right", "Shift+Right", "Ctrl+Shift+C")
    for data in clipboard.mimeData(), desktop.files_data(user.app):
        assert [Path(url.toLocalFile()) for url in data.urls()] == paths[:2]
    choose_from_the_context_menu(user, "copy-paths")
    assert clipboard.text().splitlines() == [*map(str, paths[:3])]


def test_many_photos_are_opened_only_after_asking(open_window, untagged, monkeypatch):
    user, urls = open_window(untagged), []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: urls.append(url) or True)
    choose_from_the_context_menu(user, "open")
    assert [Path(url.toLocalFile()) for url in urls] == [user.photo.path]
    user.press("Ctrl+A")
    for answer, count in (False, 1), (True, 1 + len(user.grid.ids)):
        monkeypatch.setattr(user.app, "confirm", lambda *_, answer=answer: answer)
        choose_from_the_context_menu(user, "open")
        assert len(urls) == count


def program(path, source):
    """Make a program of Python source as pip does, on Windows behind one of its launchers."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("__main__.py", source)
    start = f"#!{sys.executable}\n".encode()
    if sys.platform == "win32":
        launcher = files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
        path, start = path.with_suffix(".exe"), launcher + f'#!"{sys.executable}"\n'.encode()
    path.write_bytes(start + archive.getvalue())
    path.chmod(0o700)
    return path


def test_the_editor_is_chosen_once(user, paths, tmp_path, monkeypatch):
    log = tmp_path / "log"
    note = f"open({str(log)!r}, 'a').write(json.dumps(sys.argv[1:]) + '\\n')"
    editor = program(tmp_path / "R&D paint", f"import json, sys\n{note}\n")
    log.touch()
    answers = [editor]
    monkeypatch.setattr(user.app, "ask_path", lambda *_: answers.pop())
    for count in 1, 2:
        user.press("Ctrl+E", "Shift+Right")
        user.wait_for(lambda count=count: log.read_text("utf-8").count("\n") == count)
    assert json.loads(log.read_text("utf-8").splitlines()[1]) == [*map(str, paths[:2])]
    assert user.menus["edit"].text() == "Open in R&&D paint"
    editor.rename(tmp_path / "gone")  # Windows would not delete it while it runs.
    user.press("Ctrl+E")
    assert "could not be started" in user.errors.pop()
    assert not user.app.preferences.editor


@pytest.mark.parametrize(
    ("letters", "summary", "sidecars"),
    [
        ("L", "1 photo will be changed inside. 1 sidecar will be made.", ["e.xmp"]),
        ("di", "2 sidecars will be made.", ["c.jpg.xmp", "e.dng.xmp"]),
        ("da", "2 sidecars will be made.", ["c.jpg.xmp", "e.dng.xmp"]),
        ("", "2 sidecars will be made.", ["c.jpg.xmp", "e.dng.xmp"]),
    ],
)
def test_the_first_write_asks_and_shows_what_it_will_do(user, paths, letters, summary, sidecars):
    folder, before = paths[0].parent, paths[1].read_bytes()
    user.library.accept("gull", paths[1], paths[3])
    user.press("Ctrl+S")
    dialog = opened(user, FirstWriteDialog)
    user.type(letters)
    user.settle()
    assert (dialog.summary.text(), dialog.files.topLevelItemCount()) == (summary, 2)
    assert (len(names_in(folder)), paths[1].read_bytes()) == (4, before)
    user.press("Return")
    assert [name for name in names_in(folder) if name.endswith(".xmp")] == sidecars
    assert user.library.settings.embed == (paths[1].read_bytes() != before) == (letters == "L")

    user.library.accept("tern", paths[3])
    user.press("Ctrl+S")
    assert ("tern",) in read_keywords(folder / sidecars[-1])


def test_a_cancelled_first_write_changes_nothing_and_asks_again(user, paths):
    user.library.accept("gull", paths[1])
    settings, write = user.library.settings, user.window.status.write
    user.wait_for(write.isVisible)
    user.click(write)
    dialog = opened(user, FirstWriteDialog)
    user.type("L")
    assert not dialog.confirm.isEnabled()
    user.qtbot.keyClick(dialog, Qt.Key_Escape)
    user.press("Ctrl+S")
    assert opened(user, FirstWriteDialog).summary.text() == "1 sidecar will be made."
    assert user.library.settings == settings
    assert not read_keywords(paths[1])
    assert not sidecar_of(paths[1]).exists()


def test_each_library_asks_for_itself(user, open_window, untagged):
    user.press("Ctrl+S")
    user.click(opened(user, FirstWriteDialog).confirm)
    other = open_window(untagged)
    other.press("Ctrl+S")
    assert opened(other, FirstWriteDialog).summary.text() == "The files already hold all tags."
