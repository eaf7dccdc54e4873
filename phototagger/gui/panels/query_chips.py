"""How the query was read, as chips that can be changed."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from phototagger.app.views import ALL, View
from phototagger.core.records import QueryPart
from phototagger.core.tags import name_key
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    Line,
    across,
    button,
    icon_button,
    listen,
    literal,
    name_it,
)

_MOST_CHIPS, _MARGIN, _GAP = 20, 12, 6


class QueryChip(QFrame):
    def __init__(self, parent: QWidget, app: QtApp, part: QueryPart) -> None:
        super().__init__(parent)

        def go(query: str) -> None:
            app.browser.go(View("typed", query) if query else ALL)

        self.setProperty("role", "reading")
        name_it(self, part.note or part.label)
        self.text, self.menu = Line(part.label), QMenu(self)
        for query, label in part.others:
            self.menu.addAction(literal(label), partial(go, query))
        self.remove = icon_button(
            "reject", f"Remove {part.label}", partial(go, part.without), "muted"
        )
        buttons = [self.remove]
        if part.others:
            buttons[:0] = [icon_button("down", f"Change {part.label}", self._offer, "muted")]
        for each in buttons:
            each.setIconSize(QSize(12, 12))
        self.setLayout(layout := across(self.text, *buttons, gap=1))
        layout.setContentsMargins(9, 0, 3, 0)
        self.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._offer()

    def _offer(self) -> None:
        if not self.menu.isEmpty():
            self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class QueryChips(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.chips: list[QueryChip] = []
        self._app, self.save = app, button("Save search", self._save, "quiet")
        self._parts: tuple[QueryPart, ...] = ()
        self.save.setParent(self)
        listen(self, self._refresh, app.browser.listed)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _refresh(self, *_: object) -> None:
        listing = self._app.browser.listing
        if (parts := listing.parts if listing.view.id == "typed" else ()) != self._parts:
            for chip in self.chips:
                chip.hide()
                chip.deleteLater()
            self._parts = parts
            self.chips = [QueryChip(self, self._app, part) for part in parts[:_MOST_CHIPS]]
        self.save.setText("Saved" if self._saved_name() else "Save search")
        self.setVisible(bool(parts))
        self._arrange()

    def _arrange(self) -> None:
        """Wrap the chips into lines, to the left of the button."""
        height, button_width = self.fontMetrics().height() + 10, self.save.sizeHint().width()
        room, x, y = self.width() - 2 * _MARGIN - button_width - _GAP, 0, 0
        self.save.setGeometry(_MARGIN + room + _GAP, 0, button_width, height)
        for chip in self.chips:
            width = min(chip.sizeHint().width(), room)
            if x + width > room:
                x, y = 0, y + height + _GAP
            chip.setGeometry(_MARGIN + x, y, width, height)
            x += width + _GAP
        self.setFixedHeight(y + height + _GAP)

    def _saved_name(self) -> str:
        saved, query = self._app.catalog.settings.searches, self._app.browser.listing.view.subject
        return next((name for name in saved if saved[name] == query), "")

    def _save(self) -> None:
        app, old = self._app, self._saved_name()
        query = app.browser.listing.view.subject
        name = (app.ask_text("Save search", "Name of the search:", old or query) or "").strip()
        if not name or name == old:
            return
        taken = {name_key(each) for each in app.catalog.settings.searches if each != old}
        if name_key(name) in taken and not app.confirm(
            "Replace", f"Replace the saved search “{name}”?"
        ):
            return

        def change() -> str:
            if old:
                app.library.save_search(old, None)
            app.library.save_search(name, query)
            return f"Saved the search “{name}”."

        app.edit(change, self._refresh)
