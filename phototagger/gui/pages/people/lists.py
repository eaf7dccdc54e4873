"""The list of groups, and the faces of the one that is open."""

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from phototagger.app.people import photo_of
from phototagger.app.people.groups import IGNORED, NAMED
from phototagger.app.people.names import short_name
from phototagger.core.wording import counted
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import listen
from phototagger.gui.widgets.photo_list import PhotoList

_ROW_HEIGHT, _FACE_SIDE = 56, 104
_LOAD_AHEAD = 100


class GroupList(PhotoList):
    """Its ids are rows of the model's list."""

    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Groups of faces")
        self._people = app.people
        self.setFlow(PhotoList.Flow.TopToBottom)
        self.setWrapping(False)
        self.setSelectionMode(PhotoList.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(230)
        self.pressed.connect(lambda index: app.people.open(index.row()))
        listen(self, self._fill, app.people.loaded)
        listen(self, self._follow, app.people.opened)
        listen(self, self.repaint_soon, app.people.marked)

    def lines(self, row: int) -> tuple[str, bool, str]:
        """Return a group's name, whether that is a fact, and its size."""
        people, group = self._people, self._people.listed[row]
        name, size = group.person and short_name(group.person), counted(len(group.faces), "face")
        if fact := people.verdicts.get(row) or (people.tab == NAMED and name):
            return fact, True, size
        unknown = "Ignored" if people.tab == IGNORED else "Unnamed"
        return f"{name}?" if name else unknown, False, size

    def description(self, row: int) -> str:
        return ", ".join(self.lines(row)[::2])

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> None:
        people, colours, metrics = self._people, theme.colours(), self.fontMetrics()
        if row == people.row:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(QRectF(*cell.inset(1)), 7, 7)
        x, y, width, side = map(int, cell.inset(5))
        self.app.pictures.paint_face(painter, people.listed[row].faces[0], Box(x, y, side, side))
        (name, is_fact, size), left = self.lines(row), x + side + 10
        painter.setPen(colours.muted)
        painter.drawText(left, y + side // 2 + metrics.ascent() + 1, size)
        (font := self.font()).setBold(is_fact)
        font.setItalic(not is_fact and name.endswith("?"))
        painter.setFont(font)
        painter.setPen(colours.text if is_fact or people.listed[row].person else colours.muted)
        name = painter.fontMetrics().elidedText(
            name, Qt.TextElideMode.ElideMiddle, x + width - left
        )
        painter.drawText(left, y + side // 2 - 4, name)
        if row + _LOAD_AHEAD > len(people.listed):
            people.load_more()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setGridSize(QSize(self.viewport().width(), _ROW_HEIGHT))
        super().resizeEvent(event)

    def _fill(self) -> None:
        place = self.verticalScrollBar().value()
        self.show_photos(range(len(self._people.listed)))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def _follow(self) -> None:
        """Keep the next groups in view too, except under the pointer, where nothing may move."""
        last = min(self._people.row + 2 * (not self.underMouse()), len(self.ids) - 1)
        for row in last, self._people.row:
            self.scrollTo(self.model().index(row, 0))
        self.repaint_soon()


class FaceGrid(PhotoList):
    """Its ids are faces."""

    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "The faces of the group")
        self._people = app.people
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.doubleClicked.connect(self._show_photo)
        listen(self, self._fill, app.people.opened)
        listen(self, self.repaint_soon, app.people.marked)
        listen(self, self.clearSelection, app.people.answered)

    @property
    def current(self) -> int | None:
        return int(self.ids[max(self.currentIndex().row(), 0)]) if len(self.ids) else None

    def take_out(self) -> None:
        self._people.take_out(self.selected_photos() or [*filter(None, [self.current])])
        self.clearSelection()

    def note(self, face: int) -> str:
        return self._people.answers.get(face) or "Taken out" * (face in self._people.strays)

    def description(self, row: int) -> str:
        face, photos = int(self.ids[row]), self.app.catalog.photos
        name = photos.path(photo_of(face)).name if photo_of(face) in photos else ""
        return "\n".join(filter(None, [name, self.note(face)]))

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> None:
        face, colours, box = int(self.ids[row]), theme.colours(), cell.inset(5)
        if selected:
            painter.setPen(QPen(QColor(colours.accent), 1.5))
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(QRectF(*cell.inset(1.5)), 7, 7)
        note = self.note(face)
        painter.setOpacity(0.3 if note else 1)
        self.app.pictures.paint_face(painter, face, box)
        painter.setOpacity(1)
        if note:
            metrics = painter.fontMetrics()
            note = metrics.elidedText(note, Qt.TextElideMode.ElideRight, int(box.width) - 14)
            line = metrics.height() + 4
            label = QRectF(box.x + 4, box.y + box.height - line - 4, box.width - 8, line)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.raised))
            painter.drawRoundedRect(label, 4, 4)
            painter.setPen(colours.text)
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, note)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)
        elif index.isValid() and self.marked[index.row()]:
            self.take_out()
        elif index.isValid():
            self._people.take_out([int(self.ids[index.row()])])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        peek, is_enlarged = self.app.peek, bool(self.app.peek.photo)
        if event.key() == Qt.Key.Key_Space:
            is_enlarged = not is_enlarged
        elif event.key() == Qt.Key.Key_X:
            self.take_out()
        else:
            super().keyPressEvent(event)
        face = self.current if is_enlarged else None
        peek.show(face and photo_of(face), face)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = max(self.viewport().width() - 2, _FACE_SIDE)
        side = room // round(room / _FACE_SIDE)
        self.setGridSize(QSize(side, side))
        super().resizeEvent(event)

    def _fill(self) -> None:
        if self._people.faces != self.ids.tolist():
            self.app.peek.show(None)
            self.show_photos(self._people.faces)
            self.scrollToTop()

    def _show_photo(self, index: QModelIndex) -> None:
        self.clearSelection()  # Or a name that is typed on coming back would be for this one alone.
        self._people.show_photo(int(self.ids[index.row()]))
