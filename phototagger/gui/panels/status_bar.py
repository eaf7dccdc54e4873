"""The bottom line: what just happened, what is running, and what awaits the user."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolButton, QWidget

from phototagger.app.jobs.queues import JobQueue, Step
from phototagger.core.wording import counted
from phototagger.gui import theme
from phototagger.gui.dialogs.dialog import Dialog, failure_list
from phototagger.gui.dialogs.first_write import write_tags
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, Meter, across, icon_button, listen, paragraph

_NOTICE_SECONDS = 15
_SECONDS_TO_ESTIMATE = 3


class StatusBar(QStatusBar):
    def __init__(self, app: QtApp) -> None:
        super().__init__(sizeGripEnabled=False)
        self.notice = Line(role="muted")
        self.files, self.learning = JobProgress(app.files), JobProgress(app.learning)
        self.faces, grouping = JobProgress(app.face_scan.queue), JobProgress(app.people.queue)
        self.problems = _text_button("warning", self.show_problems)
        self.write = _text_button("write", lambda: write_tags(self.window(), app))
        self.examples = _text_button("compare", tuple)
        self.examples.setText("Show examples")
        self._app, self._jobs = app, app.jobs
        self.notice.setContentsMargins(8, 0, 8, 0)
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self.notice, 1)
        running = self.files, self.faces, grouping, self.learning
        for widget in self.examples, *running, self.problems, self.write:
            self.addPermanentWidget(widget)
            widget.hide()
        self.setFixedHeight(self.write.sizeHint().height() + 5)
        listen(self, self._say, app.said)
        listen(
            self,
            lambda report: self.examples.setVisible(bool(report.examples)),
            app.learner.trained,
        )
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


class JobProgress(QWidget):
    def __init__(self, queue: JobQueue) -> None:
        super().__init__()
        self.text, self._bar = Line(role="muted"), Meter("Progress", 90)
        self.cancel = icon_button("reject", "Cancel", queue.cancel, "muted")
        self._began: tuple[str, int, float] = "", 0, 0
        self.setLayout(across(self.text, self._bar, self.cancel, gap=6, margins=(4, 0)))
        listen(self, self._show, queue.progressed)

    def _show(self, step: Step | None) -> None:
        self.setVisible(step is not None)
        if step is None:
            return
        if step.stage != self._began[0] or step.done < self._began[1]:
            self._began = step.stage, step.done, time.monotonic()
        _, first, since = self._began
        text = f"{step.title}…" if step.stage in ("", step.title) else f"{step.title}: {step.stage}"
        spent = time.monotonic() - since
        if step.total >= 10**7:  # Bytes.
            text += f" {step.done / 1e6:,.0f}/{step.total / 1e6:,.0f} MB"
        elif step.total or step.done:
            text += f" {step.done:,}" + f"/{step.total:,}" * bool(step.total)
        if 0 < min(step.total / 20, 100) <= step.done - first and spent > _SECONDS_TO_ESTIMATE:
            text += f", {_duration(spent * (step.total - step.done) / (step.done - first))} left"
        self.text.setText(text)
        self._bar.setMaximum(1000 if step.total else 0)
        self._bar.show_share(step.done / max(step.total, 1))


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _text_button(glyph: str, pressed: Callable[[], object]) -> QToolButton:
    made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setText("…")
    made.setProperty("role", "icon")
    theme.decorate(made, glyph)
    made.clicked.connect(lambda: pressed())
    return made
