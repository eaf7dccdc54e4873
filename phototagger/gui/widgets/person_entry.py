"""Typing one person's name, with completion on those who are known."""

import sys

from PySide6.QtCore import QKeyCombination, Qt, Signal
from PySide6.QtGui import QKeyEvent

from phototagger.app.people.names import read_person
from phototagger.app.tagging import Offer
from phototagger.gui.widgets.parts import ENTER
from phototagger.gui.widgets.tag_entry import TagEntry

_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


def is_delete(event: QKeyEvent) -> bool:
    """Most Macs have no such key, and delete with Command and Backspace, as Finder does."""
    is_finders = event.keyCombination() == QKeyCombination(Qt.Modifier.CTRL, Qt.Key.Key_Backspace)
    return event.key() == Qt.Key.Key_Delete or (is_finders and sys.platform == "darwin")


class PersonEntry(TagEntry):
    """While it is empty, Enter, Delete and the arrows are about the faces."""

    confirmed, dismissed, stepped = Signal(), Signal(), Signal(int)

    def offers(self, text: str) -> list[Offer]:
        return self._app.known_people.completions(text)

    def read(self, text: str) -> list[str]:
        return [*filter(None, [read_person(text)])]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.text() or not self.command(event):
            super().keyPressEvent(event)

    def command(self, event: QKeyEvent) -> bool:
        """Act on one of those keys, and tell whether it was one."""
        if by := _STEPS.get(Qt.Key(event.key())):
            self.stepped.emit(by)
        elif not (event.key() in ENTER or is_delete(event)):
            return False
        elif not event.isAutoRepeat():  # A key that is held must not decide faces unseen.
            (self.confirmed if event.key() in ENTER else self.dismissed).emit()
        return True
