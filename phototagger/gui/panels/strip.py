"""The neighbours of the selected photo. A click goes to one; Ctrl or Shift selects it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QListView

from phototagger.gui.panels.timing import TimingPanel
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    ENTER,
    STRETCH,
    Line,
    across,
    down,
    icon_button,
    listen,
    paragraph,
    stack,
)
from phototagger.gui.widgets.photo_list import PhotoList

_HEIGHT = 158


class Strip(QFrame):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self.list, self.timing = app, _Row(app), TimingPanel(app)
        self.back = icon_button(
            "back", "Back to the previous photo (Alt+Left)", app.nearest.go_back
        )
        self.note, self.empty = Line(role="small"), paragraph(centred=True)
        self._views = stack(self.list, self.empty)
        heading = across(self.back, Line("SIMILAR", "section"), self.note, STRETCH, gap=6)
        body = down(heading, self._views, gap=0)
        self.setLayout(across(body, self.timing, gap=12, margins=(8, 5), stretch=body))
        self.setProperty("role", "panel")
        self.setFixedHeight(_HEIGHT)
        app.nearest.in_use = lambda: self.list.underMouse() or self.list.hasFocus()
        listen(self, self._show, app.nearest.loaded)
        listen(self, self._follow, app.selected, app.inputs_changed)
        self._show()
        self._follow()

    def _follow(self) -> None:
        self.back.setEnabled(bool(self._app.nearest.trail))
        self.timing.setVisible(self._app.preferences.rerank)
        if not self.list.hasFocus():
            self.list.select_photos(self._app.selection)

    def _show(self) -> None:
        captions, note = self._app.nearest.captions, self._app.nearest.note
        if [*captions.items()] != [*self.list.captions.items()]:
            self.list.show_photos(list(captions), captions)
            self.list.select_photos(self._app.selection)
        self._views.setCurrentWidget(self.list if captions else self.empty)
        self.note.setText(note if captions else "")
        self.empty.setText(note)


class _Row(PhotoList):
    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Similar photos")
        self._plain_click = False
        self.picked.connect(self._lead)
        self.setWrapping(False)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda: self._visit() if self._plain_click else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._plain_click = not event.modifiers() and event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentIndex().isValid():
            self._visit()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - turn.y() - turn.x())

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self.viewport().height()
        self.setGridSize(QSize(round(height * 1.1), height))
        super().resizeEvent(event)

    def _lead(self) -> None:
        if anchor := self.app.anchor:
            self.app.select(self.selected_photos() or [anchor], anchor)

    def _visit(self) -> None:
        self.app.nearest.visit(int(self.ids[self.currentIndex().row()]))
