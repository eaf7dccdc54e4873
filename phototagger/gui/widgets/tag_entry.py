"""Typing tags, with completion on any part of a name."""

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit

from phototagger.app.tagging import MOST_COMPLETIONS, Offer, completions, split_tags
from phototagger.core.errors import PhototaggerError
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER

_TEXT = Qt.ItemDataRole.UserRole


class TagEntry(QLineEdit):
    entered = Signal(list)
    """Tags in their written form."""
    finished = Signal()
    """Esc was pressed, or Enter with nothing typed."""

    def __init__(self, app: QtApp, prompt: str) -> None:
        super().__init__(placeholderText=prompt)
        self.setAccessibleName(prompt.rstrip("…"))
        self._app = app
        self._choices = QStandardItemModel(self)
        self.completion = QCompleter(self._choices, self)
        self.completion.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completion.setWidget(self)
        self.completion.setMaxVisibleItems(MOST_COMPLETIONS + 2)
        popup = self.completion.popup()
        assert popup
        self.popup = popup
        popup.setProperty("role", "popup")
        popup.clicked.connect(self._choose)
        popup.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.textEdited.connect(self._complete)
        self.textChanged.connect(lambda text: None if text else popup.hide())

    @property
    def is_typed_in(self) -> bool:
        return bool(self.text())

    def offers(self, text: str) -> list[Offer]:
        return completions(text, self._app.catalog)

    def read(self, text: str) -> list[str]:
        return split_tags(text, self._app.catalog)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                event.ignore()  # With nothing typed, these are for the tags just added.
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_open, current = self.popup.isVisible(), self.popup.currentIndex()
        if event.key() in ENTER:
            self._choose(current) if is_open and current.isValid() else self._enter()
        elif event.key() == Qt.Key.Key_Tab and is_open:
            self.setText(current.data(_TEXT).replace("|", " › "))
            self.popup.hide()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return not self.popup.isVisible() and super().focusNextPrevChild(forwards)

    def _complete(self, text: str) -> None:
        choices = self.offers(text)
        self._choices.clear()
        for completed, label in choices:
            self._choices.appendRow(item := QStandardItem(label))
            item.setData(completed, _TEXT)
        if choices:
            self.completion.complete()
            self.popup.setCurrentIndex(self._choices.index(0, 0))
        else:
            self.popup.hide()

    def _choose(self, choice: QModelIndex) -> None:
        self.setText(choice.data(_TEXT))
        self._enter()

    def _enter(self) -> None:
        self.popup.hide()
        try:
            tags = self.read(self.text())
        except PhototaggerError as error:
            self._app.report(error)
            return
        self.clear()
        self.entered.emit(tags) if tags else self.finished.emit()
