"""The left-hand tree. Tags can be dragged on to each other, and photos on to tags."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QByteArray, QMimeData, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from phototagger.app.views import TAGS, WAITING, SidebarLine, View, sidebar_lines
from phototagger.core.tags import format_tag, parse_tag
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER, listen, tip
from phototagger.gui.widgets.photo_list import PHOTOS_MIME

TAG_MIME = "application/x-phototagger-tag"
_AFTER_SECONDS = 0.04  # The decision itself is painted first.


class _Item(QTreeWidgetItem):
    view: View
    line: SidebarLine


class Sidebar(QTreeWidget):
    opened = Signal()

    def __init__(self, app: QtApp) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Views, folders and tags")
        self.items_by_view: dict[View, _Item] = {}
        self._app = app
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setAutoExpandDelay(600)
        soon = partial(app.later, _AFTER_SECONDS, self._refresh_in_background)
        listen(self, soon, app.changed, app.learner.surveyed)
        listen(self, self._mark, app.browser.moved)
        self.itemSelectionChanged.connect(self._go)
        self.itemClicked.connect(self._open)
        self.refresh()

    def refresh(self, restyle: bool = False) -> None:
        self._app.watching.drop("sidebar")
        self._show(sidebar_lines(self._app.catalog, self._app.learner.survey), restyle)

    def _refresh_in_background(self) -> None:
        lines = partial(sidebar_lines, self._app.catalog, self._app.learner.survey)
        self._app.watching.submit(lambda _: lines(), self._show, key="sidebar")

    def _go(self) -> None:
        for item in self.selectedItems():
            if isinstance(item, _Item):
                self._app.browser.go(item.view)

    def _open(self) -> None:
        """A line stays marked during a review or in the loupe, and a click on it leaves those."""
        browser = self._app.browser
        if browser.in_loupe or browser.view.id in ("review", "stretches"):
            self._go()
        self.opened.emit()

    def _mark(self) -> None:
        """Show where the window is, without going there again."""
        view = self._app.browser.view
        item = self.items_by_view.get(WAITING if view.id in ("review", "stretches") else view)
        with QSignalBlocker(self):
            self.setCurrentItem(item) if item else self.clearSelection()

    def _show(self, wanted: dict[View, SidebarLine], restyle: bool = False) -> None:
        """Change only the lines that differ, so that what is open and in view stays so."""
        items, top, positions = self.items_by_view, self.invisibleRootItem(), Counter[View | None]()
        with QSignalBlocker(self):
            for view, item in [*reversed(items.items())]:
                if view not in wanted or wanted[view].parent != item.line.parent:
                    (item.parent() or top).removeChild(items.pop(view))
        for view, line in wanted.items():
            if is_new := view not in items or not items[view].treeWidget():
                parent, items[view] = items[line.parent] if line.parent else top, _Item()
                parent.insertChild(positions[line.parent], items[view])
            if is_new or restyle or items[view].line != line:
                self._fill(items[view], view, line)
            positions[line.parent] += 1
        most = max(line.photos or 0 for line in wanted.values())
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(f"{most:,} ") + 12)
        self._mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._open()
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if tag := self._app.tag:
            drag, data = QDrag(self), QMimeData()
            data.setData(TAG_MIME, QByteArray(tag.encode()))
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
        app, data = self._app, event.mimeData()
        if data.hasFormat(PHOTOS_MIME):
            app.confirm_on_selection([target.subject])
            return
        moved = bytes(data.data(TAG_MIME).data()).decode()
        above = parse_tag(target.subject) if target.id == "tag" else ()
        new = format_tag((*above, parse_tag(moved)[-1]))
        if moved not in (new, target.subject):
            app.move_tag(moved, new)

    def _target(self, event: QDropEvent) -> View | None:
        """Return the tag under a drag. A tag dropped on the heading moves to the top level."""
        item = self.itemAt(QPoint(event.position().toPoint()))
        view = item.view if isinstance(item, _Item) else None
        to_the_top = view == TAGS and event.mimeData().hasFormat(TAG_MIME)
        return view if view and (view.id == "tag" or to_the_top) else None

    def _fill(self, item: _Item, view: View, line: SidebarLine) -> None:
        item.view, item.line, muted = view, line, QColor(theme.colours().muted)
        item.setText(0, line.text)
        item.setText(1, "" if line.photos is None else f"{line.photos:,} ")
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, muted)
        if view.id not in ("tag", "folder"):  # They have a count, and this goes through all lines.
            item.setFirstColumnSpanned(line.photos is None)
        if view.id != "heading":
            item.setIcon(0, theme.icon(line.glyph, "muted"))
            item.setToolTip(0, tip(line.path or view.subject or line.text))
            return
        font = self.font()
        font.setPointSize(8)
        font.setBold(True)
        item.setFont(0, font)
        item.setForeground(0, muted)
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        item.setFlags(Qt.ItemFlag.ItemIsDropEnabled)
