"""The suggested tags, each with its confidence, the photos that voted for it, and two buttons."""

from functools import partial
from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QSizePolicy, QWidget

from phototagger.app.suggestions import MOST_SUBJECTS, MOST_SUGGESTIONS
from phototagger.core.records import Suggestion
from phototagger.core.tags import parse_tag
from phototagger.core.wording import percent, shown
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    Meter,
    across,
    down,
    frame,
    icon_button,
    listen,
    name_it,
    paragraph,
    set_state,
)

_VOTERS, _SIDE = 3, 24


class SuggestionList(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__(accessibleName="Suggested tags")
        self.rows = [
            SuggestionRow(app, position) for position in range(MOST_SUGGESTIONS + MOST_SUBJECTS)
        ]
        self.divider = Line("NOT AMONG YOUR TAGS YET", "section")
        self.note, self._suggested = paragraph(role="small"), app.suggested
        self._area = QScrollArea(widgetResizable=True)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._column = down(self.divider, *self.rows, self.note, STRETCH, gap=5)
        self._area.setWidget(frame(self._column))
        self.setLayout(down(self._area))
        app.suggested.in_use = self.underMouse
        listen(self, self._show, app.suggested.loaded)
        listen(self, self._mark, app.suggested.marked)
        self._show()

    def _show(self) -> None:
        for row, suggestion in zip_longest(self.rows, self._suggested.shown):
            row.setVisible(bool(suggestion))
            if suggestion:
                row.show_suggestion(suggestion)
        starter = [each.starter for each in self._suggested.shown]
        self.divider.setVisible(any(starter))
        self._column.removeWidget(self.divider)
        self._column.insertWidget(starter.count(False), self.divider)
        self.note.setText(self._suggested.note)

    def _mark(self) -> None:
        for position, state in enumerate(self._suggested.states()):
            row, is_current = self.rows[position], position == self._suggested.highlighted
            set_state(row, "highlighted" if is_current and state == "open" else state)
            if is_current and not self.underMouse():
                self._area.ensureWidgetVisible(row)


class SuggestionRow(QFrame):
    def __init__(self, app: QtApp, position: int) -> None:
        super().__init__()
        self.name, self.confidence = Line(), Line(role="small")
        self.reason = Line(role="small")
        self.voters = [_Voter(app) for _ in range(_VOTERS)]
        decide = partial(app.suggested.decide, position=position)
        self.accept = icon_button("accept", "Accept", lambda: decide(True))
        self.reject = icon_button("reject", "Reject", lambda: decide(False), "muted")
        self.dismiss = icon_button("never", "", partial(app.suggested.dismiss, position), "muted")
        self._app, self._bar = app, Meter("Confidence", 44)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for each in self.accept, self.reject, self.dismiss:
            each.setFixedSize(28, 30)
        claim = across(self.name, self._bar, self.confidence, gap=6, stretch=self.name)
        text = down(claim, across(self.reason, *self.voters, STRETCH, gap=3), gap=1)
        buttons = across(self.dismiss, self.accept, self.reject, gap=0)
        layout = across(text, buttons, gap=4, stretch=text)
        layout.setContentsMargins(9, 4, 3, 4)
        self.setLayout(layout)
        set_state(self, "open")

    def show_suggestion(self, suggestion: Suggestion) -> None:
        name = shown(suggestion.tag)
        *parents, leaf = parse_tag(suggestion.tag)  # The end of a long line is what gets cut.
        self.name.setText(f"{leaf} ({' › '.join(parents)})" if parents else leaf)
        self._bar.setVisible(suggestion.calibrated)
        self._bar.show_share(suggestion.confidence)
        unrated = "" if suggestion.starter else "too little evidence"
        self.confidence.setText(
            percent(suggestion.confidence) if suggestion.calibrated else unrated
        )
        self.reason.setText(suggestion.reason)
        self.dismiss.setVisible(suggestion.starter)
        name_it(self.dismiss, f"Never offer {name}")
        for voter, photo in zip_longest(self.voters, suggestion.because[:_VOTERS]):
            voter.stand_for(photo)
        name_it(self.accept, f"Accept {name}")
        name_it(self.reject, f"Reject {name}")
        self.setAccessibleName(f"{name}, {self.confidence.text()}, {suggestion.reason}")


class _Voter(QAbstractButton):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.photo: int | None = None
        self._app = app
        self.setFixedSize(_SIDE, _SIDE)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: self.photo and app.nearest.visit(self.photo))
        listen(self, self.update, app.pictures.arrived)

    def stand_for(self, path: Path | None) -> None:
        self.photo = self._app.catalog.find(path) if path else None
        self.setVisible(bool(self.photo))
        name_it(self, f"Because of {path.name if path else ''}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if file := self._app.catalog.photos.get(self.photo):
            with QPainter(self) as painter:
                self._app.pictures.paint(painter, file.thumbnail, Box(0, 0, _SIDE, _SIDE), True)
