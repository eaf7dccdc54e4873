"""The decisions of the selected photos, as chips that can be changed."""

from functools import partial

from PySide6 import QtGui
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from phototagger.app.tagging import Chip, chips, remove_chip
from phototagger.core.wording import shown
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER, listen
from phototagger.gui.widgets.rows import AnyIndex, Rows

_GAP, _BUTTON = 5, 18
_AT_ONCE = 1000  # The tags of more photos than this are counted in the background.


class Chips(QListView):
    """Its height is fixed, so that a new tag never moves the suggestions below it."""

    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Tags")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.shown: list[Chip] = []
        self._app, self._rows = app, Rows(self, self._describe)
        self.setModel(self._rows)
        self.setItemDelegate(_ChipDelegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listen(self, self._refresh, app.selected, app.changed, app.deciding)
        listen(self, self.viewport().repaint, app.deciding)

    @property
    def line(self) -> int:
        return self.fontMetrics().height() + 8 + _GAP

    def buttons(self, row: int, cell: QRect) -> dict[str, QRect]:
        """Return where a chip's buttons lie, by their icons."""
        glyphs = ["reject"] + ["accept"] * (self.shown[row].state != "confirmed")
        right, height = cell.right() - _GAP - 1, cell.height() - _GAP
        return {
            glyph: QRect(right - at * _BUTTON, cell.top(), _BUTTON, height)
            for at, glyph in enumerate(glyphs, 1)
        }

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if (index := self.indexAt(point := event.position().toPoint())).isValid():
            for glyph, area in self.buttons(index.row(), self.visualRect(index)).items():
                if area.contains(point) and event.button() == Qt.MouseButton.LeftButton:
                    self._change(index.row(), glyph == "accept")

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        """The second click would remove the chip that has moved under the pointer."""

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        row = self.currentIndex().row()
        if row >= 0 and event.key() in (*ENTER, Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._change(row, event.key() in ENTER)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.shown:
            with QtGui.QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours().muted)
                painter.drawText(0, self.fontMetrics().ascent() + 4, "No tags yet.")

    def _change(self, row: int, confirm: bool) -> None:
        chip = self.shown[row]
        self._app.confirm_on_selection([chip.tag]) if confirm else remove_chip(self._app, chip)

    def _describe(self, row: int) -> str:
        chip = self.shown[row]
        removal = "forgets the rejection" if chip.state == "rejected" else "removes it"
        confirming = "✓ or Enter confirms it on all selected. " * (chip.state != "confirmed")
        return f"{shown(chip.tag)} ({chip.state})\n{confirming}✕ or Delete {removal}."

    def _refresh(self) -> None:
        app = self._app
        work = partial(chips, app.catalog, app.selected_ids, app.unsaved.copy())
        if len(app.selection) > _AT_ONCE:
            app.queries.submit(lambda _: work(), self._show, key="chips", first=True)
        else:
            app.queries.drop("chips")
            self._show(work())

    def _show(self, wanted: list[Chip]) -> None:
        if wanted != self.shown:
            row, place = self.currentIndex().row(), self.verticalScrollBar().value()
            self.shown = wanted
            self._rows.restart(len(wanted))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)
            if self.hasFocus():
                self.setCurrentIndex(self._rows.index(min(row, len(wanted) - 1)))


class _ChipDelegate(QStyledItemDelegate):
    """A guess is outlined, and a fact is filled."""

    def __init__(self, view: Chips) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        view, chip = self._view, self._view.shown[index.row()]
        buttons = _BUTTON * (1 + (chip.state != "confirmed"))
        width = view.fontMetrics().horizontalAdvance(chip.text) + 12 + buttons + _GAP
        return QSize(min(width, view.width() - 12), view.line)

    def paint(self, painter: QtGui.QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        chip, colours, cell = self._view.shown[index.row()], theme.colours(), option.rect
        fill = {"confirmed": colours.hover, "partial": colours.raised}.get(chip.state)
        pen = QtGui.QPen(QtGui.QColor(fill or colours.line))
        if chip.state == "unchecked":
            pen = QtGui.QPen(QtGui.QColor(colours.accent), 1, Qt.PenStyle.DashLine)
        if option.state & QStyle.StateFlag.State_HasFocus:
            pen.setColor(colours.text)
        painter.save()
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(QtGui.QColor(fill or "transparent"))
        painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -_GAP - 0.5, -_GAP - 0.5), 6, 6)
        buttons, font = self._view.buttons(index.row(), cell), option.font
        for glyph, area in buttons.items():
            theme.icon(glyph, "muted").paint(painter, area.adjusted(3, 0, -3, 0))
        font.setStrikeOut(chip.state == "rejected")
        painter.setFont(font)
        painter.setPen(colours.muted if chip.state == "rejected" else colours.text)
        room = cell.adjusted(8, 0, -_GAP - _BUTTON * len(buttons), -_GAP)
        text = painter.fontMetrics().elidedText(
            chip.text, Qt.TextElideMode.ElideMiddle, room.width()
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()
