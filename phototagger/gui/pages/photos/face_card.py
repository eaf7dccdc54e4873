"""The card under a face in the loupe, where it is named, confirmed, corrected or ignored."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from phototagger.app.people.names import short_name
from phototagger.core.records import Face
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import STRETCH, across, button, down, literal
from phototagger.gui.widgets.person_entry import PersonEntry

_LONGEST_NAME, _GAP = 110, 6


class FaceCard(QFrame):
    decided = Signal()

    def __init__(self, app: QtApp, loupe: QWidget) -> None:
        super().__init__(loupe)
        self.setAccessibleName("Face")
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.face: Face | None = None
        self._naming, self._loupe = app.naming, loupe
        self.entry = PersonEntry(app, "Who is this?")
        self.entry.setMinimumWidth(220)
        self.yes, self.no = button("", self._confirm, "primary"), button("", self._deny)
        self.ignore = button("", self._ignore)
        buttons = across(self.yes, self.no, STRETCH, self.ignore, gap=6)
        self.setLayout(down(self.entry, buttons, gap=6, margins=(8, 8)))
        self.entry.entered.connect(lambda tags: self._name(tags[0]))
        self.entry.confirmed.connect(self._confirm)
        self.entry.dismissed.connect(self._ignore)
        self.hide()

    def open(self, face: Face) -> None:
        self.face = face
        name = short_name(self._person) if self._person else ""
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
        self.yes.setText(literal(f"{name}? Yes (Enter)"))
        self.yes.setVisible(bool(face.suggested))
        self.no.setText(literal(f"Not {name}"))
        self.no.setVisible(bool(name))
        self.ignore.setText("Bring back" if face.ignored else "Ignore")
        self.entry.clear()
        self.entry.setPlaceholderText("Type another name…" if name else "Who is this?")
        self.show()
        self.adjustSize()
        self.entry.setFocus()

    def leave(self) -> None:
        self.face = None
        if self.isAncestorOf(self.window().focusWidget() or self._loupe):
            self._loupe.setFocus()
        self.entry.clear()
        self.hide()

    def place_by(self, face: QRectF) -> None:
        """Go under a face, or above it where there is no room, and stay inside the loupe."""
        room, top = self._loupe.size() - self.size(), face.bottom() + _GAP
        if top > room.height() and face.top() > self.height() + _GAP:
            top = face.top() - self.height() - _GAP
        left = min(face.center().x() - self.width() / 2, room.width())
        self.move(round(max(left, 0)), round(max(min(top, room.height()), 0)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Keep the click from the photo below."""

    @property
    def _person(self) -> str | None:
        return (self.face.person or self.face.suggested) if self.face else None

    def _name(self, person: str) -> None:
        self._decide(lambda faces: self._naming.name(person, faces))

    def _confirm(self) -> None:
        self._name(self._person) if self._person else self.decided.emit()

    def _deny(self) -> None:
        if person := self._person:
            self._decide(lambda faces: self._naming.deny(person, faces))

    def _ignore(self) -> None:
        is_ignored = self.face and self.face.ignored
        self._decide(self._naming.bring_back if is_ignored else self._naming.ignore)

    def _decide(self, act: Callable[[list[int]], None]) -> None:
        if self.face:
            act([self.face.id])
        self.decided.emit()
