"""A running job in the status bar: how far it is, how long it has left, and how to stop it."""

import time

from PySide6.QtWidgets import QCheckBox, QWidget

from phototagger.app.jobs.pace import Pace, in_words
from phototagger.app.jobs.queues import JobQueue, Step
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, Meter, across, icon_button, listen


class JobProgress(QWidget):
    def __init__(self, queue: JobQueue, *controls: QWidget) -> None:
        super().__init__()
        self.text, self._bar = Line(role="muted"), Meter("Progress", 90)
        self.cancel = icon_button("reject", "Cancel", queue.cancel, "muted")
        self._pace = Pace()
        self.setLayout(across(self.text, self._bar, *controls, self.cancel, gap=6, margins=(4, 0)))
        listen(self, self.show_step, queue.progressed)

    def show_step(self, step: Step | None) -> None:
        self.setVisible(step is not None)
        if step is None:
            self._pace = Pace()
            return
        text = f"{step.title}…" if step.stage in ("", step.title) else f"{step.title}: {step.stage}"
        if step.total >= 10**7:  # Bytes.
            text += f" {step.done / 1e6:,.0f}/{step.total / 1e6:,.0f} MB"
        elif step.total or step.done:
            text += f" {step.done:,}" + f"/{step.total:,}" * bool(step.total)
        if left := self._pace.seconds_left(step.stage, step.done, step.total, time.monotonic()):
            text += f", about {in_words(left)} left"
        self.text.setText(text)
        self._bar.setMaximum(1000 if step.total else 0)
        self._bar.show_share(step.done / max(step.total, 1))


class FileProgress(JobProgress):
    """An import can also be paused, or made gentle."""

    def __init__(self, app: QtApp) -> None:
        self.gentle = QCheckBox("Gentle")
        self.gentle.setToolTip("Use a quarter of the cores, so that a laptop stays cool and quiet.")
        self.gentle.clicked.connect(lambda on: app.choose("gentle", on))
        self.pause = icon_button("pause", "Pause", app.jobs.imports.pause)
        self._app = app
        super().__init__(app.files, self.gentle, self.pause)
        listen(self, self._follow_setting, app.inputs_changed)
        self._follow_setting()

    def show_step(self, step: Step | None) -> None:
        for control in self.gentle, self.pause:
            control.setVisible(step is not None and step.key == "import")
        super().show_step(step)

    def _follow_setting(self) -> None:
        self.gentle.setChecked(self._app.catalog.settings.gentle)
