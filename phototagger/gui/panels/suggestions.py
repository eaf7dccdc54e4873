"""The suggested tags, each with its confidence, its reason, and two buttons."""

from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from phototagger.app.suggestions import MOST_SUBJECTS, MOST_SUGGESTIONS
from phototagger.core.records import Suggestion
from phototagger.core.wording import percent, shown
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    down,
    frame,
    icon_button,
    listen,
    name_it,
    paragraph,
    set_state,
)


class SuggestionList(QWidget):
    pointed_at = Signal(int)
    """With the row under the pointer, or else the highlighted one."""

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
        self._column = down(self.divider, *self.rows, self.note, STRETCH, gap=4)
        self._area.setWidget(frame(self._column))
        self.setLayout(down(self._area))
        app.suggested.in_use = self.underMouse
        listen(self, self._show, app.suggested.loaded)
        listen(self, self._mark, app.suggested.marked)
        listen(self, self.repaint, app.deciding)
        for row in self.rows:
            row.entered.connect(self.pointed_at)
        self._show()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at.emit(self._suggested.highlighted)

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
                self._area.ensureWidgetVisible(row, 0, 0)
        if not self.underMouse():
            self.pointed_at.emit(self._suggested.highlighted)


class SuggestionRow(QFrame):
    entered = Signal(int)

    def __init__(self, app: QtApp, position: int) -> None:
        super().__init__()
        self.name, self.confidence, self.reason = Line(), Line(role="muted"), Line(role="small")
        decide = partial(app.suggested.decide, position=position)
        self.accept = icon_button("accept", "Accept", lambda: decide(True))
        self.reject = icon_button("reject", "Reject", lambda: decide(False), "muted")
        self.dismiss = icon_button("never", "", partial(app.suggested.dismiss, position), "muted")
        self._suggested, self._position = app.suggested, position
        self.name.cut = Qt.TextElideMode.ElideLeft  # The end of a path says the most.
        for line in self.name, self.reason:
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for each in self.accept, self.reject, self.dismiss:
            each.setFixedSize(28, 30)
        text = down(self.name, self.reason, gap=0)
        buttons = across(self.dismiss, self.accept, self.reject, gap=0)
        layout = across(text, self.confidence, buttons, gap=4, stretch=text)
        layout.setContentsMargins(9, 2, 3, 2)
        self.setLayout(layout)
        set_state(self, "open")

    def show_suggestion(self, suggestion: Suggestion) -> None:
        self.name.setText(name := shown(suggestion.tag))
        self.confidence.setText(percent(suggestion.confidence) if suggestion.calibrated else "")
        is_unrated = not (suggestion.calibrated or suggestion.starter)
        self.reason.setText(f"{suggestion.reason}{'; too little evidence' * is_unrated}")
        self.dismiss.setVisible(suggestion.starter)
        name_it(self.dismiss, f"Never offer {name}")
        name_it(self.accept, f"Accept {name}")
        name_it(self.reject, f"Reject {name}")
        self.setAccessibleName(f"{name}, {self.confidence.text()}, {self.reason.text()}")

    def enterEvent(self, event: QEnterEvent) -> None:
        self.entered.emit(self._position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._suggested.move_highlight(self._position - self._suggested.highlighted)
