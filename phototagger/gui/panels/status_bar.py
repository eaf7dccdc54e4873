"""The bottom line: what just happened, what is running, and what awaits the user."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolButton

from phototagger.core.wording import counted
from phototagger.gui import theme
from phototagger.gui.dialogs.dialog import Dialog, failure_list
from phototagger.gui.dialogs.first_write import write_tags
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.job_progress import FileProgress, JobProgress
from phototagger.gui.widgets.parts import Line, listen, paragraph

_NOTICE_SECONDS = 15


class StatusBar(QStatusBar):
    def __init__(self, app: QtApp) -> None:
        super().__init__(sizeGripEnabled=False)
        self.notice = Line(role="muted")
        self.files, self.learning = FileProgress(app), JobProgress(app.learning)
        self.resume = _text_button("resume", lambda: app.jobs.imports.pause(False))
        self.resume.setText("Resume the import")
        self.faces, grouping = JobProgress(app.face_scan.queue), JobProgress(app.people.queue)
        self.problems = _text_button("warning", self.show_problems)
        self.write = _text_button("write", lambda: write_tags(self.window(), app))
        self.examples = _text_button("compare", tuple)
        self.examples.setText("Show examples")
        self._app, self._jobs = app, app.jobs
        self.notice.setContentsMargins(8, 0, 8, 0)
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self.notice, 1)
        # The import comes last, so that its buttons stay put as other jobs come and go.
        running = JobProgress(app.jobs.downloads), self.faces, grouping, self.learning, self.files
        for widget in self.examples, *running, self.resume, self.problems, self.write:
            self.addPermanentWidget(widget)
            widget.hide()
        self.setFixedHeight(self.write.sizeHint().height() + 5)
        listen(self, self._say, app.said)
        listen(
            self,
            lambda report: self.examples.setVisible(bool(report.examples)),
            app.learner.trained,
        )
        imports = app.jobs.imports
        listen(self, lambda: self.resume.setVisible(imports.is_paused), imports.updated)
        listen(self, self._count, app.jobs.updated, app.face_scan.updated)

    def show_problems(self) -> None:
        jobs = self._jobs
        listed = failure_list(jobs.pending.failed + jobs.unread + self._app.face_scan.failed)
        advice = paragraph(
            "Nothing is lost: all tags are safe in the library. Mend the cause, then retry."
        )
        dialog = Dialog(self.window(), "Files with problems", advice, listed, verb="Retry")
        dialog.accepted.connect(jobs.write if jobs.pending.failed else jobs.rescan)
        dialog.resize(760, 420)
        dialog.show()

    def _say(self, text: str) -> None:
        self.notice.setText(text)
        self.examples.hide()
        self._app.later(_NOTICE_SECONDS, self._clear)

    def _clear(self) -> None:
        if self.examples.isHidden():  # Training's result stays until there is other news.
            self.notice.clear()

    def _count(self) -> None:
        waiting, failed = self._jobs.pending.photos, len(self._jobs.pending.failed)
        counts = {"not written": failed, "not imported": len(self._jobs.unread)}
        counts["not searched for faces"] = len(self._app.face_scan.failed)
        self.problems.setText(", ".join(f"{n:,} {what}" for what, n in counts.items() if n))
        self.problems.setVisible(any(counts.values()))
        self.write.setText(f"Write {counted(waiting, 'photo')}")
        self.write.setVisible(bool(waiting))


def _text_button(glyph: str, pressed: Callable[[], object]) -> QToolButton:
    made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setText("…")
    made.setProperty("role", "icon")
    theme.decorate(made, glyph)
    made.clicked.connect(lambda: pressed())
    return made
