"""The neighbours of the selected photo. A click goes to one; Ctrl or Shift selects it."""

from PySide6.QtWidgets import QComboBox, QFrame, QListView

from phototagger.gui.dialogs.keys import key_names
from phototagger.gui.panels.timing import TimingLine
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    down,
    icon_button,
    listen,
    name_it,
    paragraph,
    stack,
)
from phototagger.gui.widgets.photo_row import PhotoRow

_HEIGHT = 162


class Strip(QFrame):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self.list, self.timing = app, PhotoRow(app, "Similar photos"), TimingLine(app)
        self.back = icon_button(
            "back", f"Back to the previous photo ({key_names('Alt+Left')})", app.nearest.go_back
        )
        self.compare = icon_button(
            "compare", "Compare plain, trained and re-ranked (V)", app.browser.compare
        )
        self.sense, self.note, self.empty = QComboBox(), Line(role="small"), paragraph(centred=True)
        self._senses, self._views = app.nearest.senses(), stack(self.list, self.empty)
        name_it(self.sense, "What counts as similar")
        self.sense.setFixedWidth(160)
        heading = self.back, self.sense, self.note, STRETCH, self.timing, self.compare
        self.setLayout(down(across(*heading, gap=6), self._views, gap=0, margins=(8, 5)))
        self.setProperty("role", "panel")
        self.setFixedHeight(_HEIGHT)
        self.list.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.list.picked.connect(self._lead)
        self.list.visited.connect(app.nearest.visit)
        self.sense.activated.connect(lambda at: app.nearest.go_by([*self._senses][at]))
        app.nearest.in_use = lambda: self.list.underMouse() or self.list.hasFocus()
        listen(self, self._show, app.nearest.loaded)
        listen(self, self._follow, app.selected, app.inputs_changed)
        listen(self, self._list_senses, app.changed, app.nearest.loaded)
        self._list_senses()
        self._show()
        self._follow()

    def _list_senses(self) -> None:
        if (senses := self._app.nearest.senses()) != self._senses or not self.sense.count():
            self._senses = senses
            self.sense.clear()
            self.sense.addItems([*senses.values()])
        self.sense.setCurrentText(senses.get(self._app.nearest.sense, ""))

    def _follow(self) -> None:
        self.back.setEnabled(bool(self._app.nearest.trail))
        self.compare.setEnabled(bool(self._app.anchor))
        self.timing.setVisible(self._app.preferences.rerank)
        if not self.list.hasFocus():
            self.list.select_photos(self._app.selected_ids)

    def _lead(self) -> None:
        if anchor := self._app.anchor:
            self._app.select(self.list.selected_photos() or [anchor], anchor)

    def _show(self) -> None:
        row = self._app.nearest.row
        self.list.show_row(row)
        self.list.select_photos(self._app.selected_ids)
        self._views.setCurrentWidget(self.list if row.captions else self.empty)
        self.note.setText((row.note or "With the tags that they share") if row.captions else "")
        self.empty.setText(row.note)
