"""“To review”: the tags that have suggestions waiting, and the way into a review."""

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from phototagger.app.actions import ACTIONS
from phototagger.app.pages.waiting import WaitingTag
from phototagger.app.views import WAITING
from phototagger.core.wording import counted, shown
from phototagger.gui import theme
from phototagger.gui.dialogs.bulk import BulkDialog
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import STRETCH, Line, across, button, down, listen
from phototagger.gui.widgets.rows import AnyIndex, Rows
from phototagger.gui.widgets.scope_choice import ScopeChoice
from phototagger.gui.widgets.tag_entry import TagEntry

_NAME_WIDTH, _PHOTO_WIDTH, _HEIGHT, _GAP = 250, 116, 96, 6


class WaitingPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self._waiting = app, app.waiting
        self.entry, self.note = (
            TagEntry(app, "Type a tag to review, old or new…"),
            Line(role="muted"),
        )
        self.entry.setFixedWidth(320)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Tags to review")
        self._rows = Rows(self.list, lambda row: "\n".join(_lines(app.waiting.tags[row])))
        self.list.setModel(self._rows)
        self.list.setItemDelegate(_WaitingDelegate(app, self.list))
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.scope = ScopeChoice(app)
        self.dismiss = button("", lambda: app.waiting.dismiss(self._current()[0].tag))
        bulk = button(ACTIONS["bulk"].caption, lambda: BulkDialog(self, app).open())
        heading = across(
            Line(WAITING.title, "title"), self.scope, STRETCH, self.dismiss, bulk, gap=12
        )
        typing = across(self.entry, self.note, STRETCH, gap=12)
        self.setLayout(down(heading, typing, self.list, margins=(12, 7)))
        self.setFocusProxy(self.entry)
        self.entry.entered.connect(lambda tags: app.review.start(tags[0]))
        self.entry.finished.connect(self.list.setFocus)
        for picked in self.list.clicked, self.list.activated:
            picked.connect(self._start)
        self.list.selectionModel().currentChanged.connect(self._offer_to_dismiss)
        listen(self, self._show, app.waiting.listed)
        listen(self, self.list.viewport().update, app.waiting.sampled, app.pictures.arrived)
        self._show()

    def _start(self, index: QModelIndex) -> None:
        if self.isVisible():
            self._app.review.start(self._waiting.tags[index.row()].tag)

    def _current(self) -> list[WaitingTag]:
        row = self.list.currentIndex().row()
        return self._waiting.tags[row : row + 1] if row >= 0 else []

    def _offer_to_dismiss(self) -> None:
        subjects = [each.tag for each in self._current() if each.starter]
        self.dismiss.setText(f"Never offer “{''.join(subjects)}”")
        self.dismiss.setVisible(bool(subjects))

    def _show(self) -> None:
        row, count = max(self.list.currentIndex().row(), 0), len(self._waiting.tags)
        self._rows.restart(count)
        self.list.setCurrentIndex(self._rows.index(min(row, count - 1)))
        self.note.setText(self._waiting.note)
        self._offer_to_dismiss()


def _lines(line: WaitingTag) -> tuple[str, str]:
    return shown(line.tag), counted(
        line.photos, "likely photo"
    ) + ", not your tag yet" * line.starter


class _WaitingDelegate(QStyledItemDelegate):
    def __init__(self, app: QtApp, view: QListView) -> None:
        super().__init__(view)
        self._app = app

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(_NAME_WIDTH, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        app, colours, cell, font = self._app, theme.colours(), option.rect, option.font
        name, count = _lines(line := app.waiting.tags[index.row()])
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash if has_focus else colours.raised))
            painter.drawRoundedRect(QRectF(cell), 7, 7)
        middle = cell.center().y()
        painter.setPen(colours.muted)
        painter.drawText(12, middle + option.fontMetrics.height(), count)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(colours.text)
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, _NAME_WIDTH - 24)
        painter.drawText(12, middle - 4, name)
        lefts = range(_NAME_WIDTH, cell.width() - _PHOTO_WIDTH, _PHOTO_WIDTH + _GAP)
        for left, photo in zip(lefts, app.waiting.sample(line), strict=False):
            box = Box(left, cell.top() + _GAP, _PHOTO_WIDTH, _HEIGHT - 2 * _GAP)
            if file := app.catalog.photos.get(photo):
                app.pictures.paint(painter, file.thumbnail, box, crop=True)
        painter.restore()
