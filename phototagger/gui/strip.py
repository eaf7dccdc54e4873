"""The neighbours of the selected photo. A click goes to one; Ctrl or Shift selects it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QListView, QStackedWidget

from phototagger.core.records import Neighbours
from phototagger.finding.neighbours import NotDescribed
from phototagger.gui.errors import explain
from phototagger.gui.photo_list import PhotoList
from phototagger.gui.session import Session
from phototagger.gui.timing_panel import TimingPanel
from phototagger.gui.widgets import STRETCH, Line, across, down, icon_button, paragraph

_HEIGHT = 158


class Strip(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.list = _Neighbours(session, self)
        self.back = icon_button("back", "Back to the previous photo (Alt+Left)", self.go_back)
        self.note, self.empty = Line(role="small"), paragraph(centred=True)
        self.timing = TimingPanel(session)
        self._session = session
        self._trail: list[int] = []
        self._shown: int | None = None
        self._incomplete = False
        self._views = QStackedWidget()
        self._views.addWidget(self.list)
        self._views.addWidget(self.empty)
        heading = across(self.back, Line("SIMILAR", "section"), self.note, STRETCH, gap=6)
        layout = across(down(heading, self._views, gap=0), self.timing, gap=12, margins=(8, 5))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setProperty("role", "panel")
        self.setFixedHeight(_HEIGHT)
        session.selected.connect(self._follow)
        session.outlook_changed.connect(self._load)
        session.changed.connect(self._catch_up)
        self._load()

    def visit(self, photo: int) -> None:
        if self._shown:
            self._trail.append(self._shown)
        self._session.select([photo])

    def go_back(self) -> None:
        while self._trail:
            if (photo := self._trail.pop()) in self._session.catalog.photos:
                self._session.select([photo])
                break
        self.back.setEnabled(bool(self._trail))

    def _follow(self) -> None:
        if self._session.anchor != self._shown:
            self._load()
        elif not self.list.hasFocus():
            self.list.select_photos(self._session.selection)

    def _catch_up(self) -> None:
        """Look again while an import brings new photos, unless that would move what is in use."""
        idle = not (
            self.list.underMouse()
            or self.list.hasFocus()
            or self._session.queries.has("neighbours")
        )
        if self._incomplete and idle:
            self._load()

    def _load(self) -> None:
        session, chosen = self._session, self._session.preferences
        self._shown = photo = session.anchor
        self._incomplete = session.files.has("import")
        self.back.setEnabled(bool(self._trail))
        self.timing.setVisible(chosen.rerank)
        if not photo:
            session.queries.drop("neighbours")
            self._say("Select a photo to see those that look like it.")
            return

        def work(_: object) -> Neighbours:
            return session.library.neighbours(
                photo,
                top=chosen.neighbours,
                within=chosen.within or None,
                rerank=chosen.rerank,
                preset="paper" if chosen.paper_rerank else None,
                device=chosen.device or None,
            )

        session.queries.submit(work, self._show, failed=self._failed, key="neighbours")

    def _show(self, found: Neighbours) -> None:
        self.timing.show_timing(found.timing)
        if not found.neighbours:
            self._say("No other photo is near enough.")
            return
        captions = {
            each.id: f"{place}  ·  {each.distance:.2f}"
            + (f"  {'↑' if each.moved > 0 else '↓'}{abs(each.moved)}" if each.moved else "")
            for place, each in enumerate(found.neighbours, 1)
        }
        if [*captions.items()] != [*self.list.captions.items()]:
            self.list.show_photos(list(captions), captions)
            self.list.select_photos(self._session.selection)
        self._views.setCurrentWidget(self.list)
        moved = sum(bool(each.moved) for each in found.neighbours)
        effect = (
            f"Re-ranking moved {moved} of {len(captions)}"
            if moved
            else "Re-ranking kept this order"
        )
        self.note.setText(effect if found.timing else "Rank and distance. Ctrl+click selects.")

    def _failed(self, error: Exception) -> None:
        waiting = isinstance(error, NotDescribed)
        self._incomplete |= waiting
        self._say("The import has not described this photo yet." if waiting else explain(error))

    def _say(self, text: str) -> None:
        self.list.show_photos([])
        self.note.clear()
        self.empty.setText(text)
        self._views.setCurrentWidget(self.empty)


class _Neighbours(PhotoList):
    def __init__(self, session: Session, strip: Strip) -> None:
        super().__init__(session, "Similar photos")
        self._strip = strip
        self.picked.connect(self._lead)
        self.setWrapping(False)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._clicked)
        self._plain_click = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._plain_click = not event.modifiers() and event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._strip.visit(int(self.ids[self.currentIndex().row()]))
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
        if anchor := self.session.anchor:
            self.session.select(self.selected_photos() or [anchor], anchor)

    def _clicked(self) -> None:
        if self._plain_click:
            self._strip.visit(int(self.ids[self.currentIndex().row()]))
