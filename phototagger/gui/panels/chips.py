"""The decisions of the selected photos, as chips that can be changed."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from phototagger.app.tagging import Chip, chips, remove_chip
from phototagger.core.wording import shown
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, across, icon_button, listen, name_it

_GAP = 5
_AT_ONCE = 10


class Chips(QScrollArea):
    """Its height is fixed, so that a new tag never moves the suggestions below it."""

    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Tags")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.widgets: dict[Chip, QFrame] = {}
        self._app, self._board = app, QWidget()
        self._wanted: list[Chip] = []
        self._board.setProperty("role", "clear")
        self._hint = Line("No tags yet.", "muted")
        self._hint.setParent(self._board)
        self.setWidget(self._board)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listen(self, self._refresh, app.selected, app.changed)

    def set_lines(self, lines: int) -> None:
        self.setFixedHeight(lines * (self.fontMetrics().height() + 8 + _GAP) - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _refresh(self) -> None:
        self._wanted = chips(self._app)
        self._hint.setVisible(not self._wanted)
        self._build()

    def _build(self) -> None:
        """Make a few chips now and the rest in later turns, since each takes a millisecond."""
        old = self.widgets
        lacking = [chip for chip in self._wanted if chip not in old]
        old |= {chip: self._make(chip) for chip in lacking[:_AT_ONCE]}
        self.widgets = {chip: old.pop(chip) for chip in self._wanted if chip in old}
        for widget in old.values():
            widget.hide()
            widget.deleteLater()
        if lacking[_AT_ONCE:]:
            self._app.later(0.02, self._build)
        self._arrange()

    def _make(self, chip: Chip) -> QFrame:
        app, name = self._app, shown(chip.tag)
        colour = "on_accent" if chip.state == "confirmed" else "muted"
        verb = "Forget the rejection of" if chip.state == "rejected" else "Remove"
        buttons = [icon_button("reject", f"{verb} {name}", lambda: remove_chip(app, chip), colour)]
        if chip.state != "confirmed":
            accept = partial(app.confirm_on_selection, [chip.tag])
            buttons[:0] = [icon_button("accept", f"Confirm {name} on all selected", accept, colour)]
        for each in buttons:
            each.setIconSize(QSize(12, 12))
        widget = QFrame(self._board)
        widget.setProperty("state", chip.state)
        widget.setLayout(layout := across(Line(chip.text), *buttons, gap=1))
        layout.setContentsMargins(8, 0, 2, 0)
        name_it(widget, f"{name} ({chip.state})")
        widget.show()
        return widget

    def _arrange(self) -> None:
        room, height = self.width() - 10, self.fontMetrics().height() + 8
        x = y = 0
        for widget in self.widgets.values():
            width = min(widget.sizeHint().width(), room)
            if x + width > room:
                x, y = 0, y + height + _GAP
            widget.setGeometry(x, y, width, height)
            x += width + _GAP
        self._board.resize(room, y + height)
