"""Typing tags, with completion on any part of a name."""

import re

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import format_tag, format_tags, loose_key, parse_tag, parse_tags
from phototagger.gui.session import Session
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.vocabulary import Vocabulary

_MOST_COMPLETIONS = 12
_TEXT = Qt.ItemDataRole.UserRole


def split_tags(text: str, vocabulary: Vocabulary) -> list[str]:
    """Read a typed or pasted list. Commas separate tags only where nothing says otherwise."""
    text = re.sub(r"[\r\n\t]", ";", text)
    if not re.search("[;|]", text) and not vocabulary.matching(text):
        text = text.replace(",", ";")
    return [*dict.fromkeys(map(format_tag, parse_tags(text)))]


def shown(tag: str) -> str:
    """Return a tag as the window prints it."""
    return " › ".join(parse_tag(tag))


def completions(catalog: Catalog, typed: str) -> list[int]:
    """Return the tags that hold this text: those that start with it first, then the commonest."""
    key, vocabulary = loose_key(typed.strip()), catalog.vocabulary
    found = [tag for tag, spellings in vocabulary.spellings.items() if key in spellings]
    counts = catalog.decisions.counts
    found.sort(key=lambda tag: (f"\n{key}" not in vocabulary.spellings[tag], -counts[tag]))
    return found[:_MOST_COMPLETIONS] if key else []


class TagEntry(QLineEdit):
    entered = Signal(list)
    """Tags in their written form. An empty list means that the user is done."""

    def __init__(self, session: Session, prompt: str) -> None:
        super().__init__(placeholderText=prompt)
        self.setAccessibleName(prompt.rstrip("…"))
        self._session = session
        self._choices = QStandardItemModel(self)
        self.completion = QCompleter(self._choices, self)
        self.completion.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completion.setWidget(self)
        self.completion.setMaxVisibleItems(_MOST_COMPLETIONS + 1)
        popup = self.completion.popup()
        assert popup
        self.popup = popup
        popup.setProperty("role", "popup")
        popup.clicked.connect(self._choose)
        self.textEdited.connect(self._complete)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                event.ignore()  # With nothing typed, these are for the tags just added.
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_open, current = self.popup.isVisible(), self.popup.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(current) if is_open and current.isValid() else self._enter()
        elif event.key() == Qt.Key.Key_Tab and is_open:
            self.setText(
                self._completed(current if current.isValid() else self.popup.model().index(0, 0))
            )
            self.popup.hide()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return not self.popup.isVisible() and super().focusNextPrevChild(forwards)

    def _complete(self, text: str) -> None:
        catalog = self._session.catalog
        vocabulary, cut = catalog.vocabulary, max(map(text.rfind, ";,\n")) + 1
        if cut and completions(catalog, text):  # The comma is part of a known name.
            cut = 0
        earlier = text[:cut].replace(",", ";")
        choices = {}
        for tag in completions(catalog, text[cut:]):
            path, count = vocabulary.paths[tag], catalog.decisions.counts[tag]
            choices[f"{earlier}{format_tags([path])};"] = f"{' › '.join(path)}  ({count:,})"
        if cut and not re.search("[;|\n]", text):
            choices[f"{text};"] = f"“{text.strip()}” as one tag"
        self._choices.clear()
        for completed, label in choices.items():
            self._choices.appendRow(item := QStandardItem(label))
            item.setData(completed, _TEXT)
        if choices:
            self.completion.complete()
            self.popup.setCurrentIndex(QModelIndex())  # Enter takes what was typed.
        else:
            self.popup.hide()

    def _completed(self, choice: QModelIndex) -> str:
        return str(choice.data(_TEXT))

    def _choose(self, choice: QModelIndex) -> None:
        self.setText(self._completed(choice))
        self._enter()

    def _enter(self) -> None:
        self.popup.hide()
        try:
            tags = split_tags(self.text(), self._session.catalog.vocabulary)
        except PhototaggerError as error:
            self._session.report(error)
            return
        self.clear()
        self.entered.emit(tags)
