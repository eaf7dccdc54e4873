"""Groups of faces, the faces of the open one, and a field for its name. Or the switch, if off."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QTabBar, QWidget

from phototagger.app import commands
from phototagger.app.people.groups import IGNORED, NAMED, TABS, UNNAMED
from phototagger.app.people.names import short_name
from phototagger.app.views import PEOPLE, View
from phototagger.core.wording import CTRL, DELETE, counted
from phototagger.gui import theme
from phototagger.gui.pages.enlarged import Enlarged
from phototagger.gui.pages.people.lists import FaceGrid, GroupList
from phototagger.gui.panels.face_switch import FaceSwitch
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    ENTER,
    STRETCH,
    Line,
    across,
    button,
    down,
    frame,
    listen,
    literal,
    paragraph,
    stack,
)
from phototagger.gui.widgets.person_entry import PersonEntry, is_delete

_PITCH = "phototagger can find the faces in your photos and group them, so that you name each once."
_PHOTO_KEYS = "Space: enlarge · Double click: go to the photo"
_KEYS = {
    UNNAMED: f"↑ ↓: another group · Right click or X: take a stray out · {_PHOTO_KEYS}",
    NAMED: f"The least typical come last · Right click or X: not this person · {_PHOTO_KEYS}",
    IGNORED: _PHOTO_KEYS,
}
_LONGEST_NAME = 120
_SPLIT = QKeyCombination(Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_D)


class PeoplePage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self._people = app, (people := app.people)
        self.switch, self.empty = FaceSwitch(app, centred=True), paragraph(centred=True)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.list, self.faces = GroupList(app), FaceGrid(app)
        self.entry = PersonEntry(app, "Who is this?")
        self.status, self.count, self._keys = Line(role="muted"), Line(), Line(role="small")
        self.resume = button("Go on searching", app.face_scan.start)
        self.regroup = button("Take in the new faces", people.load)
        self.confirm = button("", self._on_selected(people.confirm), "primary")
        self.take_out = button("", self.faces.take_out)
        self.split = button("Split", self._on_selected(people.split))
        self.ignore = button("Ignore", self._on_selected(people.ignore))
        self.bring_back = button("Bring back", self._on_selected(people.bring_back))
        self.photos = button("Photos", lambda: app.browser.go(View("tag", people.person or "")))
        self.find_more = button("Find more", lambda: commands.review_person(app))
        self.enlarged = Enlarged(app, self.faces)
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_tab)
        self.entry.entered.connect(lambda tags: people.name(tags[0], self.faces.selected_photos()))
        self.entry.confirmed.connect(self._on_selected(people.confirm))
        self.entry.dismissed.connect(self._on_selected(people.ignore))
        self.entry.stepped.connect(self._step)
        self.list.pressed.connect(self.setFocus)
        self.faces.picked.connect(self._offer)
        self.faces.installEventFilter(self)
        self.entry.installEventFilter(self)
        QShortcut(QKeySequence(_SPLIT), self, self.split.click)
        QShortcut(QKeySequence.StandardKey.NextChild, self, self._next_tab)
        people.in_use = lambda: self.entry.is_typed_in or bool(self.faces.marked.any())
        listen(self, self._show, people.loaded, app.face_scan.updated, app.inputs_changed)
        listen(self, self._offer, people.opened, people.marked)
        listen(self, self._go_on, people.opened)
        self._show()
        self._offer()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Among the faces, a typed name still goes to the field, and Enter and Delete decide."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        is_press, key = event.type() == QEvent.Type.KeyPress, event.key()
        if watched is self.entry:  # It would take Ctrl+D for deleting a letter.
            return not is_press and event.keyCombination() == _SPLIT
        if event.text() == "x" or event.matches(QKeySequence.StandardKey.SelectAll):  # Its own.
            event.accept()
            return not is_press
        is_plain = event.modifiers() in Qt.KeyboardModifier.ShiftModifier
        is_letter = is_plain and event.text().isalnum()
        if not (is_letter or key in ENTER or is_delete(event)):
            return False
        if is_press:
            if is_letter:
                self.entry.setFocus()
            self.entry.keyPressEvent(event)
        event.accept()
        return True

    def _on_selected(self, act: Callable[[list[int]], None]) -> Callable[[], None]:
        return lambda: act(self.faces.selected_photos())

    def _lay_out(self) -> None:
        for tab in TABS:
            self.tabs.addTab(tab)
        self.tabs.setAccessibleName("Which faces")
        self.entry.setMaximumWidth(230)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 selected:"))
        self.split.setToolTip(f"Set the selected faces apart, or else split by looks ({CTRL}D)")
        self.ignore.setToolTip(f"Leave out of groups and suggestions ({DELETE})")
        self.find_more.setToolTip("Review the photos that probably show this person")
        self._tools = self.take_out, self.split, self.ignore, self.bring_back
        bar = across(self.count, self.entry, self.confirm, STRETCH, *self._tools, margins=(5, 0))
        bar.setStretchFactor(self.entry, 100)
        for each in self.photos, self.find_more:
            bar.addWidget(each)
        right = down(bar, self.faces, across(self._keys, margins=(5, 0)))
        self._groups = frame(across(self.list, right, gap=8))
        self._body = stack(self._groups, self.empty)
        title = Line(PEOPLE.title, "title")
        heading = across(title, self.tabs, STRETCH, self.status, self.resume, self.regroup, gap=12)
        (top := frame(heading)).setFixedHeight(34)
        self._on = frame(down(top, self._body, margins=(12, 6)))
        self._emblem = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._emblem.setPixmap(theme.icon("people", "accent").pixmap(48))
        words = paragraph("Who is who", "hero", centred=True), paragraph(_PITCH, "", centred=True)
        (column := frame(down(self._emblem, *words, self.switch, gap=12))).setFixedWidth(620)
        self._off = frame(down(STRETCH, across(STRETCH, column, STRETCH), STRETCH))
        self._views = stack(self._off, self._on)
        self.setLayout(down(self._views))
        self.setTabOrder(self.entry, self.faces)

    def _show_tab(self, position: int) -> None:
        self._people.show_tab(TABS[position])

    def _next_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % len(TABS))

    def _step(self, by: int) -> None:
        self._people.open(min(max(self._people.row + by, 0), len(self._people.listed) - 1))

    def _go_on(self) -> None:
        """Another group is ready for its name, however the last was decided."""
        self.entry.clear()
        if self.faces.hasFocus():
            self.entry.setFocus()

    def _show(self) -> None:
        people, scan = self._people, self._app.face_scan
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._views.setCurrentWidget(self._on if scan.is_on else self._off)
        self._body.setCurrentWidget(self._groups if people.listed else self.empty)
        is_awaited = scan.is_running and people.tab == UNNAMED
        self.empty.setText("Faces appear here as they are found." if is_awaited else people.message)
        missing = scan.status and scan.status.missing
        self.status.setText(missing or scan.summary)
        is_unfinished = bool(scan.status and scan.status.unscanned > len(scan.failed))
        self.resume.setVisible(is_unfinished and not scan.is_running and not missing)
        self.regroup.setVisible(people.is_behind and bool(people.listed))
        first = self.switch.on if not scan.is_on else self.entry if people.listed else self.tabs
        if first is not self.focusProxy():
            self.setFocusProxy(first)
            if had_focus:
                self.setFocus()

    def _offer(self) -> None:
        """Show what can be done with the open group, or with its selected faces."""
        people, selected = self._people, self.faces.selected_photos()
        tab, name = people.tab, short_name(people.person) if people.person else ""
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
        is_open, size = people.row not in people.verdicts, len(people.chosen(selected))
        self.count.setText(f"{size:,} selected:" if selected else f"{counted(size, 'face')}:")
        prompt = "Or type another name…" if name else "Who is this?"
        if tab != UNNAMED:
            prompt = "Who is this?" if selected else "Select faces to name them"
        self.entry.setPlaceholderText(prompt if is_open else "Type a name to correct it…")
        self.confirm.setText(literal(f"{name}? Yes (Enter)"))
        self.confirm.setVisible(tab == UNNAMED and bool(name) and is_open)
        are_out = bool(selected) and people.strays.issuperset(selected)
        taking = f"Not {name}" if tab == NAMED else "Put back" if are_out else "Take out"
        self.take_out.setText(literal(taking))
        self.take_out.setEnabled(bool(selected))
        self.split.setEnabled(tab == UNNAMED and is_open and len(people.faces) > 1)
        self.ignore.setEnabled(tab == UNNAMED or bool(selected))
        shown = {
            UNNAMED: (self.take_out, self.split, self.ignore),
            NAMED: (self.take_out, self.ignore, self.photos, self.find_more),
            IGNORED: (self.bring_back,),
        }
        for each in *self._tools, self.photos, self.find_more:
            each.setVisible(each in shown[tab])
        self._keys.setText(_KEYS[tab])
