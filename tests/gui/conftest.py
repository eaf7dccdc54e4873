"""A window on a library, driven by real key and mouse events."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from phototagger.gui import learner, preferences
from phototagger.gui.session import Session
from phototagger.gui.window import Window

PATIENCE_MS = 120_000


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.errors = qtbot, []
        self.window = Window(Session(folder))
        self.session, self.grid = self.window.session, self.window.browser.grid
        self.suggestions, self.library = self.window.inspector.suggestions, self.session.library
        self.session.failed.connect(self.errors.append)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate(self.window)
        self.settle()

    def activate(self, widget):
        widget.activateWindow()
        self.wait_for(widget.isActiveWindow)

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self, *lanes):
        """Wait until these lanes, by default all, have nothing to do, and the window shows it."""
        session = self.session

        def busy():
            return any(lane.pending for lane in lanes or session.lanes)

        while busy() or session.catalog.head != session.index.catalog().head:
            session.refresh()
            self.wait_for(lambda: not busy() and not session.watching.pending)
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
            QTest.keyClicks(self._keyboard(), letter)

    def click(self, widget, where=None, held=Qt.NoModifier, button=Qt.LeftButton):
        assert widget.isVisible()
        QTest.mouseClick(widget, button, held, where or widget.rect().center())
        self.settle()

    def click_row(self, view, row, held=Qt.NoModifier):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), held)

    def go(self, name):
        sidebar = self.window.sidebar
        (line,) = (line for place, line in sidebar.lines.items() if place.name == name)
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
        assert self.window.menus[action].isEnabled()
        self.window.menus[action].trigger()
        self.activate(self.window) if answer is not None else None
        self.settle()

    @property
    def photo(self):
        (photo,) = self.session.selection
        return self.library.photo(photo)

    @property
    def chips(self):
        return {chip.text: chip.state for chip in self.window.inspector.chips.widgets}

    def close(self):
        self.window.close()
        assert not any(lane.isRunning() for lane in self.session.lanes)

    def _keyboard(self):
        QApplication.processEvents()
        active = QApplication.activeWindow()
        if not active or active.windowType() == Qt.Popup:  # Only offscreen do popups activate.
            self.activate(self.window)
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window


@pytest.fixture
def open_window(qtbot, monkeypatch):
    preferences.store().clear()
    monkeypatch.setattr(learner.training, "is_due", lambda _: False)  # Tests press Train.
    users = []

    def open_window(library):
        users.append(User(qtbot, library.folder))
        return users[-1]

    yield open_window
    for user in users:
        user.close()
        user.window.deleteLater()
    assert [error for user in users for error in user.errors] == []


@pytest.fixture
def user(open_window, tagged):
    return open_window(tagged)
