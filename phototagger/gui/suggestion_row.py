"""One suggested tag: how sure it is, the photos that voted for it, and its two buttons."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy

from phototagger.core.records import Suggestion
from phototagger.core.tags import parse_tag
from phototagger.gui.session import Session
from phototagger.gui.tag_entry import shown
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets import (
    STRETCH,
    Line,
    across,
    down,
    frame,
    icon_button,
    meter,
    name_it,
    set_state,
)

_WITNESSES, _SIDE = 3, 28


class SuggestionRow(QFrame):
    decided = Signal(bool)
    visited = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.name, self.sureness, self.basis = Line(), Line(role="small"), Line(role="small")
        self.accept = icon_button("accept", "Accept", lambda: self.decided.emit(True))
        self.reject = icon_button("reject", "Reject", lambda: self.decided.emit(False), "muted")
        self.witnesses = [_Witness(session, self) for _ in range(_WITNESSES)]
        self._session, self._bar = session, meter()
        self._bar.setAccessibleName("Confidence")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for each in self.accept, self.reject:
            each.setFixedSize(28, 30)
        evidence = frame(across(STRETCH, self.basis, *self.witnesses, gap=2))
        evidence.setFixedWidth(30 * _WITNESSES)
        text = down(self.name, across(self._bar, self.sureness, gap=6), gap=0)
        layout = across(
            text,
            evidence,
            across(self.accept, self.reject, gap=0),
            gap=6,
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(9, 4, 3, 4)
        self.setLayout(layout)
        set_state(self, "open")

    def show_suggestion(self, suggestion: Suggestion, voters: list[int]) -> None:
        name = shown(suggestion.tag)
        *parents, leaf = parse_tag(suggestion.tag)  # The end of a long line is what gets cut.
        self.name.setText(f"{leaf} ({' › '.join(parents)})" if parents else leaf)
        self._bar.setVisible(suggestion.calibrated)
        self._bar.setValue(round(1000 * suggestion.confidence))
        unrated = "starter vocabulary" if suggestion.starter else "too little evidence"
        self.sureness.setText(
            f"{min(suggestion.confidence, 0.99):.0%}" if suggestion.calibrated else unrated
        )
        self.basis.setText("by its name")
        self.basis.setVisible(not voters)
        for position, witness in enumerate(self.witnesses):
            witness.stand_for(voters[position] if position < len(voters) else None)
        name_it(self.accept, f"Accept {name}")
        name_it(self.reject, f"Reject {name}")
        self.setAccessibleName(f"{name}, {self.sureness.text()}")


class _Witness(QAbstractButton):
    def __init__(self, session: Session, row: SuggestionRow) -> None:
        super().__init__()
        self.photo: int | None = None
        self._session = session
        self.setFixedSize(_SIDE, _SIDE)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: row.visited.emit(self.photo))
        session.pictures.arrived.connect(self.update)

    def stand_for(self, photo: int | None) -> None:
        photos = self._session.catalog.photos
        self.photo = photo if photo in photos else None
        self.setVisible(bool(self.photo))
        if self.photo:
            name_it(self, f"Because of {photos.path(self.photo).name}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if file := self._session.catalog.photos.get(self.photo):
            with QPainter(self) as painter:
                self._session.pictures.paint(painter, file.thumbnail, Box(0, 0, _SIDE, _SIDE), True)
