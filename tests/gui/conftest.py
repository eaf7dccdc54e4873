"""A window on a library, driven by real key and mouse events."""

import shutil

import pytest
from PySide6.QtCore import Qt, QThread, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from phototagger.gui import application, preferences
from phototagger.gui.menus import Menus
from phototagger.library import Library

PATIENCE_MS = 120_000


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.errors = qtbot, []
        self.window = application.open_window(Library.open(folder))
        self.app, self.grid = self.window.app, self.window.photos.grid
        self.suggestions, self.library = self.window.inspector.suggestions, self.app.library
        self.menus = self.window.findChild(Menus).actions
        self.app.failed.connect(self.errors.append)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate(self.window)
        self.settle()

    def activate(self, widget):
        widget.activateWindow()
        self.wait_for(widget.isActiveWindow)

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self, *queues):
        """Wait until these queues, by default all, have nothing to do, and the window shows it."""
        app = self.app

        def busy():
            return any(queue.pending for queue in queues or app.queues)

        while busy() or app.catalog.head != app.library.catalog().head:
            app.refresh()
            self.wait_for(lambda: not busy() and not app.watching.pending)
        self.window.sidebar.refresh()
        QApplication.processEvents()

    def press(self, *chords, settle=True):
        for chord in chords:
            keys = QKeySequence(chord)[0]
            QTest.keyClick(self._keyboard(), keys.key(), keys.keyboardModifiers())
            if settle:
                self.settle()

    def type(self, text):
        for letter in text:
            if letter.isascii():
                QTest.keyClicks(self._keyboard(), letter)
            else:  # `keyClicks` would abort the process.
                click = QTest.KeyAction.Click
                QTest.sendKeyEvent(click, self._keyboard(), Qt.Key_unknown, letter, Qt.NoModifier)

    def click(self, widget, where=None, held=Qt.NoModifier, button=Qt.LeftButton):
        assert widget.isVisible()
        QTest.mouseClick(widget, button, held, where or widget.rect().center())
        self.settle()

    def click_row(self, view, row, held=Qt.NoModifier):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), held)

    def click_chip(self, row, glyph):
        chips = self.window.inspector.chips
        chips.scrollTo(index := chips.model().index(row, 0))
        self.click(chips.viewport(), chips.buttons(row, chips.visualRect(index))[glyph].center())

    def point_at(self, widget, where=None):
        where = widget.mapTo(self.window, where or widget.rect().center())
        QTest.mouseMove(self.window.windowHandle(), where)
        self.settle()

    def go(self, name):
        sidebar = self.window.sidebar
        (line,) = (
            line
            for place, line in sidebar.items_by_view.items()
            if name in (place.id, place.subject)
        )
        sidebar.scrollToItem(line)
        self.click(sidebar.viewport(), sidebar.visualItemRect(line).center())

    def choose(self, action, answer=None):
        """Use a menu, and answer the question that it asks."""

        def reply():
            self.activate(QApplication.activeModalWidget())
            self.type(answer)
            self.press("Return", settle=False)

        if answer is not None:
            QTimer.singleShot(0, reply)
        assert self.menus[action].isEnabled()
        self.menus[action].trigger()
        self.activate(self.window) if answer is not None else None
        self.settle()

    @property
    def photo(self):
        (photo,) = self.app.selection
        return self.library.photo(photo)

    @property
    def chips(self):
        return {chip.text: chip.state for chip in self.window.inspector.chips.shown}

    def close(self):
        self.window.close()
        assert not any(thread.isRunning() for thread in self.window.findChildren(QThread))

    def _keyboard(self):
        QApplication.processEvents()
        active = QApplication.activeWindow()
        if not active or active.windowType() == Qt.Popup:  # Only offscreen do popups activate.
            self.activate(self.window)
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window


@pytest.fixture
def open_window(qtbot, monkeypatch):
    preferences.store().clear()
    monkeypatch.setattr(Library, "needs_training", lambda _: False)  # Tests press Train.
    users = []

    def open_window(library):
        users.append(User(qtbot, library.folder))
        return users[-1]

    yield open_window
    for user in users:
        user.close()
        user.window.deleteLater()
    assert [error for user in users for error in user.errors] == []


@pytest.fixture(scope="session")
def surveyed(partly_tagged, tmp_path_factory):
    with Library.open(
        shutil.copytree(partly_tagged, tmp_path_factory.mktemp("surveyed") / "library")
    ) as library:
        library.survey()
    return library.folder


@pytest.fixture
def tagged(surveyed, tmp_path):
    """With the survey that a window would otherwise start with."""
    with Library.open(shutil.copytree(surveyed, tmp_path / "tagged")) as library:
        yield library


@pytest.fixture
def user(open_window, tagged):
    return open_window(tagged)
