"""The decisions of the selected photos, as chips that can be changed."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from phototagger.core.tags import State
from phototagger.gui.session import Session
from phototagger.gui.tag_entry import shown
from phototagger.gui.widgets import Line, across, icon_button, name_it
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import with_any

_GAP = 5
_MOST, _AT_ONCE = 60, 10


class Chip(NamedTuple):
    tag: str
    text: str
    state: str
    """`confirmed`, `partial`, `unchecked` or `rejected`."""


def chips_of(catalog: Catalog, photos: list[int]) -> list[Chip]:
    """Return the commonest tags first, and the rejected ones last."""
    decisions, vocabulary, rows = catalog.decisions, catalog.vocabulary, np.array(photos, int)
    confirmed, unchecked, rejected = (
        np.bincount(matrix[rows].indices, minlength=vocabulary.size)
        for matrix in (decisions.confirmed, decisions.unchecked, decisions.rejected)
    )
    ranked = []
    for tag in np.flatnonzero(confirmed + rejected).tolist():
        count, name = confirmed[tag] or rejected[tag], vocabulary.rows[tag].name
        text = name if count == len(photos) else f"{name}, {count:,} of {len(photos):,}"
        whole = "confirmed" if count == len(photos) else "partial"
        state = "unchecked" if unchecked[tag] else whole if confirmed[tag] else "rejected"
        ranked.append((-confirmed[tag], name.casefold(), Chip(vocabulary.text(tag), text, state)))
    return [chip for *_, chip in sorted(ranked)[:_MOST]]


class Chips(QScrollArea):
    """Its height is fixed, so that a new tag never moves the suggestions below it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Tags")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.widgets: dict[Chip, QFrame] = {}
        self._session, self._board = session, QWidget()
        self._wanted: list[Chip] = []
        self._building = QTimer(self, singleShot=True, interval=20)
        self._building.timeout.connect(self._build)
        self._board.setProperty("role", "clear")
        self._hint = Line("No tags yet.", "muted")
        self._hint.setParent(self._board)
        self.setWidget(self._board)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.selected.connect(self._refresh)
        session.changed.connect(self._refresh)

    def set_lines(self, lines: int) -> None:
        self.setFixedHeight(lines * (self.fontMetrics().height() + 8 + _GAP) - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _refresh(self) -> None:
        self._wanted = chips_of(self._session.catalog, self._session.selection)
        self._hint.setVisible(not self._wanted)
        self._build()

    def _build(self) -> None:
        """Make a few chips now and the rest in later turns, since each takes a millisecond."""
        old = self.widgets
        lacking = [chip for chip in self._wanted if chip not in old]
        old |= {chip: self._make(chip) for chip in lacking[:_AT_ONCE]}
        self.widgets = {chip: old.pop(chip) for chip in self._wanted if chip in old}
        for widget in old.values():
            widget.hide()
            widget.deleteLater()
        if lacking[_AT_ONCE:]:
            self._building.start()
        self._arrange()

    def _make(self, chip: Chip) -> QFrame:
        session, name = self._session, shown(chip.tag)
        colour = "on_accent" if chip.state == "confirmed" else "muted"
        verb = "Forget the rejection of" if chip.state == "rejected" else "Remove"
        buttons = [icon_button("reject", f"{verb} {name}", lambda: self._remove(chip), colour)]
        if chip.state != "confirmed":
            accept = icon_button(
                "accept",
                f"Confirm {name} on all selected",
                lambda: session.decide_selection([chip.tag], State.CONFIRMED),
                colour,
            )
            buttons.insert(0, accept)
        for each in buttons:
            each.setIconSize(QSize(12, 12))
        widget = QFrame(self._board)
        widget.setProperty("state", chip.state)
        widget.setLayout(layout := across(Line(chip.text), *buttons, gap=1))
        layout.setContentsMargins(8, 0, 2, 0)
        name_it(widget, f"{name} ({chip.state})")
        widget.show()
        return widget

    def _remove(self, chip: Chip) -> None:
        """Take away what the chip shows, and leave the opposite decisions in the selection."""
        catalog, photos = self._session.catalog, np.array(self._session.selection)
        matrix = (
            catalog.decisions.rejected if chip.state == "rejected" else catalog.decisions.confirmed
        )
        having = with_any(matrix, [catalog.vocabulary.require(chip.tag)])[photos]
        self._session.decide([(chip.tag, None, photos[having].tolist())])

    def _arrange(self) -> None:
        room, height = self.width() - 10, self.fontMetrics().height() + 8
        x = y = 0
        for widget in self.widgets.values():
            width = min(widget.sizeHint().width(), room)
            if x + width > room:
                x, y = 0, y + height + _GAP
            widget.setGeometry(x, y, width, height)
            x += width + _GAP
        self._board.resize(room, y + height)
