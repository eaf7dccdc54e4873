"""The left-hand tree. Tags can be dragged on to each other, and photos on to tags."""

from PySide6.QtCore import QByteArray, QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from phototagger.core.tags import State, format_tag, parse_tag
from phototagger.gui import places, theme
from phototagger.gui.learner import Learner
from phototagger.gui.photo_list import PHOTOS_MIME
from phototagger.gui.places import Place, SidebarLine
from phototagger.gui.session import Session
from phototagger.gui.widgets import tip

TAG_MIME = "application/x-phototagger-tag"
_AFTER_MS = 40  # The decision itself is painted first.


class _Item(QTreeWidgetItem):
    entry: SidebarLine


class Sidebar(QTreeWidget):
    chosen = Signal(object)
    opened = Signal()

    def __init__(self, session: Session, learner: Learner) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Views, folders and tags")
        self.lines: dict[Place, _Item] = {}
        self._session, self._learner, self._quiet = session, learner, False
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("200,000") + 14)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAutoExpandDelay(600)
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_MS)
        self._soon.timeout.connect(self._refresh_soon)
        session.changed.connect(self._soon.start)
        learner.surveyed.connect(self._soon.start)
        self.itemSelectionChanged.connect(self._announce)
        self.itemClicked.connect(self.opened)
        self.refresh()

    @property
    def place(self) -> Place | None:
        chosen = self.selectedItems()
        return chosen[0].entry.place if chosen and isinstance(chosen[0], _Item) else None

    def mark(self, place: Place | None) -> None:
        """Show where the window is, without going there again."""
        self._quiet = True
        self.setCurrentItem(
            self.lines[place]
        ) if place in self.lines and place else self.clearSelection()
        self._quiet = False

    def refresh(self, restyle: bool = False) -> None:
        self._session.watching.drop("sidebar")
        self._show(self._entries(), restyle)

    def _entries(self) -> dict[Place, SidebarLine]:
        survey = self._learner.survey
        waiting = sum(survey.waiting().values()) if survey else None
        return {each.place: each for each in places.entries(self._session.catalog, waiting)}

    def _refresh_soon(self) -> None:
        self._session.watching.submit(lambda _: self._entries(), self._show, key="sidebar")

    def _show(self, wanted: dict[Place, SidebarLine], restyle: bool = False) -> None:
        """Change only the lines that differ, so that what is open and in view stays so."""
        place = self.place
        self._quiet = True
        for gone in [*reversed(self.lines)]:
            if gone not in wanted or wanted[gone].parent != self.lines[gone].entry.parent:
                item = self.lines.pop(gone)
                (item.parent() or self.invisibleRootItem()).removeChild(item)
        positions: dict[Place | None, int] = {}
        for entry in wanted.values():
            position = positions[entry.parent] = positions.get(entry.parent, -1) + 1
            is_new = entry.place not in self.lines or not self.lines[entry.place].treeWidget()
            if is_new:
                parent = self.lines[entry.parent] if entry.parent else self.invisibleRootItem()
                parent.insertChild(position, item := _Item())
                self.lines[entry.place] = item
            if is_new or restyle or self.lines[entry.place].entry != entry:
                self._fill(self.lines[entry.place], entry)
        self.mark(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if (place := self.place) and place.kind == "tag":
            drag, data = QDrag(self), QMimeData()
            data.setData(TAG_MIME, QByteArray(place.name.encode()))
            drag.setMimeData(data)
            drag.setPixmap(theme.icon("tag").pixmap(24))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(map(event.mimeData().hasFormat, (TAG_MIME, PHOTOS_MIME))))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # For scrolling, and for the highlight under the pointer.
        event.setAccepted(self._target(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if (target := self._target(event)) is None:
            return
        event.accept()
        session, data = self._session, event.mimeData()
        if data.hasFormat(PHOTOS_MIME):
            session.decide_selection([target.name], State.CONFIRMED)
            return
        moved = bytes(data.data(TAG_MIME).data()).decode()
        above = parse_tag(target.name) if target.kind == "tag" else ()
        new = format_tag((*above, parse_tag(moved)[-1]))
        if moved not in (new, target.name):
            self.move_tag(moved, new)

    def move_tag(self, tag: str, new: str) -> None:
        session = self._session
        session.edit(lambda: session.library.rename_tag(tag, new), lambda: self.reveal(new))

    def reveal(self, tag: str) -> None:
        self.refresh()
        if line := self.lines.get(Place("tag", tag)):
            self.setCurrentItem(line)

    def _target(self, event: QDropEvent) -> Place | None:
        """Return the tag under a drag. A tag dropped on the heading moves to the top level."""
        item = self.itemAt(QPoint(event.position().toPoint()))
        place = item.entry.place if isinstance(item, _Item) else None
        to_the_top = place == places.TAGS and event.mimeData().hasFormat(TAG_MIME)
        return place if place and (place.kind == "tag" or to_the_top) else None

    def _announce(self) -> None:
        if not self._quiet and self.place:
            self.chosen.emit(self.place)

    def _fill(self, item: _Item, entry: SidebarLine) -> None:
        item.entry, muted = entry, QColor(theme.colours().muted)
        item.setText(0, entry.text)
        item.setText(1, "" if entry.photos is None else f"{entry.photos:,} ")
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, muted)
        if entry.place.kind != "heading":
            item.setIcon(0, theme.icon(entry.glyph, "muted"))
            item.setToolTip(0, tip(entry.place.name))
            return
        font = self.font()
        font.setPointSize(8)
        font.setBold(True)
        item.setFont(0, font)
        item.setForeground(0, muted)
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        item.setFlags(Qt.ItemFlag.ItemIsDropEnabled)
