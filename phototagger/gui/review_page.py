"""Review by tag: page after page of the likeliest photos, each learning from the last."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from phototagger.core.records import Candidate
from phototagger.core.tags import Origin
from phototagger.core.wording import counted
from phototagger.gui.errors import explain
from phototagger.gui.review_sheet import NO, YES, ReviewSheet
from phototagger.gui.session import Session
from phototagger.gui.tag_entry import TagEntry, shown
from phototagger.gui.widgets import STRETCH, Line, across, button, down, frame, meter, paragraph

_KEYS = (
    "Click or Space: right up to here  ·  Right click or X: flip  ·  S: skip  ·  A: all  ·  N: none"
)
_LOOK_AHEAD = 500
_PLAUSIBLE = 0.3


class ReviewPage(QWidget):
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tag = ""
        self.sheet, self.empty = ReviewSheet(session), paragraph(centred=True)
        self.title, self.status = Line(role="title"), Line(role="muted")
        self.entry = TagEntry(session, "Review another tag (T)…")
        self.confirm = button("Confirm", self._confirm, "primary")
        self._session, self._found = session, meter()
        self._skipped: set[int] = set()
        self._last_yield = 1.0
        self._views = QStackedWidget()
        self._views.addWidget(self.sheet)
        self._views.addWidget(self.empty)
        self.entry.setFixedWidth(220)
        self.confirm.setMinimumWidth(250)
        self._found.setFixedWidth(90)
        self._found.setAccessibleName("Share found")
        heading = across(
            self.title,
            self._found,
            self.status,
            STRETCH,
            self.entry,
            button("Done", self.left.emit),
            gap=12,
            margins=(12, 7),
        )
        footer = across(Line(_KEYS, "small"), STRETCH, self.confirm, margins=(12, 7))
        self.setLayout(
            down(heading, across(self._views, margins=(7, 0)), frame(footer, "panel"), gap=0)
        )
        self.sheet.marked.connect(self._count_marks)
        self.sheet.confirmed.connect(self._confirm)
        self.entry.entered.connect(self._entered)
        session.replayed.connect(self._next_page)

    def start(self, tag: str) -> None:
        self.tag, self._skipped, self._last_yield = tag, set(), 1.0
        self.title.setText(f"Which are “{shown(tag)}”?")
        self.status.setText("Looking…")
        self.sheet.offer([])
        self._views.setCurrentWidget(self.sheet)
        self.sheet.setFocus()
        self._next_page()

    def _entered(self, tags: list[str]) -> None:
        self.start(tags[0]) if tags else self.sheet.setFocus()

    def _confirm(self) -> None:
        yes, no = self.sheet.photos_marked(YES), self.sheet.photos_marked(NO)
        if not self.sheet.seen:
            return
        self._skipped.update(self.sheet.seen.intersection(self.sheet.photos_marked(None)))
        self._last_yield = len(yes) / max(len(yes) + len(no), 1)
        self.sheet.offer([])
        self._session.decide(
            [(self.tag, YES, yes), (self.tag, NO, no)], Origin.REVIEW, self._next_page
        )

    def _next_page(self) -> None:
        if self.isVisible():
            library, tag, skipped = self._session.library, self.tag, set(self._skipped)
            self._session.queries.submit(
                lambda _: library.review(tag, top=_LOOK_AHEAD, skip=skipped),
                self._show,
                failed=lambda error: self._say(explain(error)),
                key="review",
                first=True,
            )

    def _show(self, ranked: list[Candidate]) -> None:
        catalog = self._session.catalog
        tag = catalog.vocabulary.meant_by(self.tag)
        found = int(catalog.decisions.counts[tag]) if tag else 0
        left = round(sum(each.confidence for each in ranked if each.confidence >= _PLAUSIBLE))
        if not found and catalog.settings.descriptor != "siglip":
            outlook = "Mark any that fit: the next page learns from them."
        elif not ranked or (self._last_yield < 0.5 and left < 3):
            outlook = "Little is left to find."
        else:
            outlook = f"Perhaps {left:,} more." if left and found else ""
        self.status.setText(f"{found:,} found. {outlook}")
        self._found.setValue(1000 * found // max(found + left, 1))
        self.sheet.offer(ranked[: self.sheet.capacity()])
        if ranked:
            self._views.setCurrentWidget(self.sheet)
        else:
            skipped = f", except {counted(len(self._skipped), 'photo')} skipped" * bool(
                self._skipped
            )
            self._say(f"Every photo has been decided for this tag{skipped}.")

    def _say(self, text: str) -> None:
        self.empty.setText(text)
        self._views.setCurrentWidget(self.empty)

    def _count_marks(self) -> None:
        marks = self.sheet.marks
        self.confirm.setEnabled(bool(marks))
        self.confirm.setText(f"Confirm {marks.count(YES)} right, {marks.count(NO)} wrong (Enter)")
