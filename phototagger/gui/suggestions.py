"""The suggested tags of the selection. A decided row stays put until the selection moves."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from phototagger.core.arrays import Mask
from phototagger.core.records import Suggestion
from phototagger.core.tags import State
from phototagger.gui.advice import MOST_SUGGESTIONS, Advice, advise
from phototagger.gui.errors import explain
from phototagger.gui.session import Session
from phototagger.gui.suggestion_row import SuggestionRow
from phototagger.gui.widgets import STRETCH, down, paragraph, scrolling, set_state
from phototagger.snapshot.decisions import with_any


class Suggestions(QWidget):
    visited = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Suggested tags")
        self.rows = [SuggestionRow(session) for _ in range(MOST_SUGGESTIONS)]
        self.note = paragraph(role="small")
        self.shown: list[Suggestion] = []
        self.highlighted = 0
        self._session, self._provisional = session, False
        self._for: list[int] = []
        self._photos = np.empty(0, int)  # The same, to index with.
        self._area = scrolling(down(*self.rows, self.note, STRETCH, gap=5))
        self.setLayout(down(self._area))
        for position, row in enumerate(self.rows):
            row.hide()
            row.decided.connect(partial(self.decide, position))
            row.visited.connect(self.visited)
        session.selected.connect(self._load)
        session.outlook_changed.connect(self._reconsider)
        session.replayed.connect(self._reconsider)
        session.changed.connect(self._changed)

    def decide(self, position: int, accept: bool) -> None:
        if position < len(self.shown) and self._is_current:
            self._decide_open([position], State.CONFIRMED if accept else State.REJECTED)
            self.highlighted = next((p for p in self._open() if p > position), len(self.shown))
            self._mark()

    def accept_all(self) -> None:
        if self._is_current:
            self._decide_open(self._open(), State.CONFIRMED)

    def move_highlight(self, by: int) -> None:
        if self.shown:
            self.highlighted = min(max(self.highlighted + by, 0), len(self.shown) - 1)
            self._area.ensureWidgetVisible(self.rows[self.highlighted])
            self._mark()

    @property
    def _is_current(self) -> bool:
        """The rows of the previous photo stay until the next arrive, but must not be used."""
        return self._for == self._session.selection

    def _decide_open(self, positions: list[int], state: State) -> None:
        """Decide for the photos that are still open. A row that none is open for changes all."""
        changes = []
        for position in positions:
            carrying, refusing = self._having(position)
            undecided = self._photos[~(carrying | refusing)].tolist()
            changes.append((self.shown[position].tag, state, undecided or self._for))
        self._session.decide(changes)

    def _having(self, position: int) -> tuple[Mask, Mask]:
        catalog = self._session.catalog
        tag = catalog.vocabulary.meant_by(self.shown[position].tag)
        carrying, refusing = (
            with_any(matrix[self._photos], [tag] if tag else [])
            for matrix in (catalog.decisions.carried, catalog.decisions.no)
        )
        return carrying, refusing

    def _state(self, position: int) -> str:
        carrying, refusing = self._having(position)
        if not (carrying | refusing).all():
            return "open"
        return "accepted" if carrying.sum() > refusing.sum() else "rejected"

    def _open(self) -> list[int]:
        return [position for position in range(len(self.shown)) if self._state(position) == "open"]

    def _mark(self) -> None:
        for position in range(len(self.shown) if self._is_current else 0):
            state = self._state(position)
            highlighted = position == self.highlighted and state == "open"
            set_state(self.rows[position], "highlighted" if highlighted else state)

    def _changed(self) -> None:
        self._mark()
        if self._provisional and not self._session.queries.has("advice"):
            self._load()

    def _reconsider(self) -> None:
        if not (self.underMouse() and self.shown):
            self._load()

    def _load(self) -> None:
        session, photos = self._session, self._session.selection
        chosen = session.preferences
        if not photos:
            session.queries.drop("advice")
            self._show(photos, Advice([], [], ""))
            return
        session.queries.submit(
            lambda _: advise(session.index, photos, chosen),
            partial(self._show, photos),
            failed=lambda error: self._show(photos, Advice([], [], explain(error))),
            key="advice",
            first=True,
        )

    def _show(self, photos: list[int], advice: Advice) -> None:
        self._for, self.shown, self.highlighted = photos, advice.suggestions, 0
        self._photos, self._provisional = np.array(photos, int), advice.provisional
        for row, suggestion, voters in zip(self.rows, self.shown, advice.voters, strict=False):
            row.show_suggestion(suggestion, voters)
        for position, row in enumerate(self.rows):
            row.setVisible(position < len(self.shown))
        self.note.setText(advice.note)
        self._mark()
