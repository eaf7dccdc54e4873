"""“To review”: the tags that have suggestions waiting, and the way into a review."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from phototagger.gui import theme
from phototagger.gui.learner import Learner
from phototagger.gui.session import Session
from phototagger.gui.table import Table
from phototagger.gui.tag_entry import TagEntry, shown
from phototagger.gui.widgets import STRETCH, Line, across, button, down, frame, paragraph
from phototagger.suggesting import starter

_MOST_SUBJECTS = 40


class QueuePage(QWidget):
    chosen = Signal(str)
    bulk_wanted = Signal()

    def __init__(self, session: Session, learner: Learner) -> None:
        super().__init__()
        self.entry, self.note = TagEntry(session, "Type a tag to review, old or new…"), paragraph()
        self.list = Table("Tags to review", "Tag", "", "Likely photos", narrow=130)
        self._session, self._learner = session, learner
        self._subjects: dict[str, int] = {}
        bulk = button("Accept everything above 95%…", self.bulk_wanted.emit)
        column = frame(
            down(
                across(Line("To review", "title"), STRETCH, bulk),
                self.entry,
                self.note,
                self.list,
                gap=12,
                margins=(12, 8),
            )
        )
        column.setMaximumWidth(720)
        self.setLayout(across(column))
        self.entry.entered.connect(self._entered)
        self.list.itemClicked.connect(self._pick)
        self.list.itemActivated.connect(self._pick)
        learner.surveyed.connect(self._fill)
        session.outlook_changed.connect(self._find_subjects)

    def showEvent(self, event: QShowEvent) -> None:
        self._learner.want_survey()
        self._find_subjects()
        self._fill()

    def _entered(self, tags: list[str]) -> None:
        self.chosen.emit(tags[0]) if tags else self.list.setFocus()

    def _pick(self) -> None:
        if self.isVisible():
            self.chosen.emit(self.list.value)

    def _find_subjects(self) -> None:
        def keep(subjects: dict[str, int]) -> None:
            self._subjects = dict([*subjects.items()][:_MOST_SUBJECTS])
            self._fill()

        if self.isVisible():
            index = self._session.index
            self._session.queries.submit(
                lambda _: starter.common_subjects(index), keep, key="subjects"
            )

    def _fill(self) -> None:
        if not self.isVisible():
            return
        waiting = self._learner.survey.waiting() if self._learner.survey else {}
        place = max(self.list.currentIndex().row(), 0)
        self.list.clear()
        for counts, basis, glyph in (
            (waiting, "", "tag"),
            (self._subjects, "starter vocabulary", "untagged"),
        ):
            for tag, count in counts.items():
                item = self.list.add(tag, shown(tag), basis, f"{count:,}")
                item.setIcon(0, theme.icon(glyph, "muted"))
                item.setForeground(1, QColor(theme.colours().muted))
        self.list.go_to(place)
        if self._learner.is_surveying:
            self.note.setText("Looking through the library. The counts follow when that ends.")
        elif waiting or self._subjects:
            self.note.setText("Pick a tag to see its likeliest photos, a page at a time.")
        else:
            self.note.setText(
                "No likely suggestion is waiting. Type any tag to look for its photos."
            )
