"""The one box for finding photos, with completion of tags, folders, fields and their values."""

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from phototagger.app.views import ALL, View
from phototagger.core.records import Completion
from phototagger.core.wording import written
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER, listen, tip

_PROMPT = "Search tags, dates, folders, or describe a photo…"
_HELP = """marie july 2022      beach and (dog or cat) not people
rating:4..   camera:nikon   near:Siena   is:untagged
Or describe a photo: 2022 dog on a beach"""


class SearchBox(QLineEdit):
    def __init__(self, app: QtApp) -> None:
        super().__init__(placeholderText=_PROMPT, clearButtonEnabled=True)
        self.setAccessibleName("Search")
        self.setToolTip(tip(_HELP))
        self._app, self._browser, self.is_editing = app, app.browser, False
        # Its own thread, so that a listing never waits for the list of towns to load.
        self._queue = app.new_queue()
        self._choices: list[Completion] = []
        self._labels = QStringListModel(self)
        self._completer = QCompleter(self._labels, self, maxVisibleItems=10)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        popup = self._completer.popup()
        assert popup
        self.popup = popup
        popup.setProperty("role", "popup")
        popup.clicked.connect(lambda index: self._choose(index.row(), then_search=True))
        glass = self.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        theme.decorate(glass, "search", "muted")
        self.textEdited.connect(lambda text: self._complete() if text else self._search())
        listen(self, self._follow, app.browser.moved)
        listen(self, self._prepare, app.details_loaded)
        self._follow()

    def start(self) -> None:
        self.setFocus()
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride and self.text():
            event.accept()  # With nothing typed, Esc is the window's.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_open, row = self.popup.isVisible(), self.popup.currentIndex().row()
        if event.key() in ENTER:
            self._choose(row, then_search=True) if is_open and row >= 0 else self._search()
        elif event.key() == Qt.Key.Key_Tab and is_open:
            self._choose(max(row, 0), then_search=False)
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._search()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return not self.popup.isVisible() and super().focusNextPrevChild(forwards)

    def _prepare(self) -> None:
        self._queue.submit(lambda _: self._app.library.prepare_search(), key="prepare")

    def _complete(self) -> None:
        # What is shown belongs to the text as it was, so Enter must not take it.
        self.popup.setCurrentIndex(QModelIndex())
        library, text = self._app.library, self.text()
        if self.cursorPosition() < len(text):
            self._close()
        else:
            self._queue.submit(lambda _: library.complete(text), self._offer, key="completion")
        self._queue.submit(lambda _: library.prepare_search(text), key="reading")

    def _offer(self, choices: list[Completion]) -> None:
        self._choices = choices
        self._labels.setStringList([each.label for each in choices])
        if choices and self.hasFocus():
            self._completer.complete()
            self.popup.setCurrentIndex(QModelIndex())
        else:
            self.popup.hide()

    def _choose(self, row: int, then_search: bool) -> None:
        query = self._choices[row].query
        self._close()
        if query.endswith(":"):  # A field, which still needs its value.
            self.setText(query)
            self._complete()
        else:
            self.setText(f"{query} ")
            if then_search:
                self._search()

    def _close(self) -> None:
        self._queue.drop("completion")
        self.popup.hide()

    def _search(self) -> None:
        self._close()
        if text := written(self.text()).strip():
            self._browser.go(View("typed", text))
        elif self._browser.view.is_search:
            self.is_editing = True
            self._browser.go(ALL)
            self.is_editing = False

    def _follow(self) -> None:
        view = self._browser.view
        self._close()
        self.setText(view.subject if view.id == "typed" else "")
