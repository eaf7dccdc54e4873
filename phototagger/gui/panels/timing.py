"""Where re-ranking ran and how long it took: one line, which opens to the parts."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QToolButton, QWidget

from phototagger.gui import theme
from phototagger.gui.dialogs.benchmark import run_benchmark
from phototagger.gui.dialogs.plain_words import OPENCL, RECIPROCAL, RLSIM
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    across,
    button,
    choice,
    down,
    listen,
    literal,
    paragraph,
    tip,
)
from phototagger.gui.widgets.table import Table
from phototagger.library import Library

_DEVICE_WIDTH = 130


def _meaning(app: QtApp) -> str:
    return RECIPROCAL if app.preferences.reranker == "reciprocal" else RLSIM


class DeviceChooser(QComboBox):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Device for re-ranking")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._app = app
        self.addItem("Best device", "")
        self.activated.connect(lambda: app.prefer(device=self.currentData()))
        listen(self, self._show, app.inputs_changed, app.nearest.devices_found)

    def showEvent(self, event: QShowEvent) -> None:
        self._app.nearest.find_devices()
        self._show()

    def _show(self) -> None:
        for device in self._app.nearest.devices[self.count() - 1 :]:
            is_opencl = device.kind != "compiled"
            text = f"OpenCL: {device.name}" if is_opencl else "Compiled, without OpenCL"
            self.addItem(text if device.usable else f"Not usable: {device.name}", device.name)
            details = tip(device.reason or device.name)
            self.setItemData(self.count() - 1, details, Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(max(self.findData(self._app.preferences.device), 0))


class TimingLine(QToolButton):
    def __init__(self, app: QtApp) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._app, self._explained, self.details = app, False, TimingDetails(self, app)
        self.setProperty("role", "icon")
        theme.decorate(self, "up", "muted")
        self.setAccessibleName("The re-ranker, its device and its timing")
        self.clicked.connect(self._open)
        listen(self, self._show, app.nearest.loaded)
        self._show()

    def _open(self) -> None:
        self.details.fill()
        self.details.adjustSize()
        size = self.details.size()
        self.details.move(self.mapToGlobal(QPoint(self.width() - size.width(), -size.height() - 4)))
        self.details.show()

    def _show(self) -> None:
        self.setToolTip(tip(f"{_meaning(self._app)} Click for the timing and the choices."))
        if not (timing := self._app.nearest.timing):
            self.setText("Re-ranking")
            return
        device = self.fontMetrics().elidedText(
            timing.device, Qt.TextElideMode.ElideLeft, _DEVICE_WIDTH
        )
        where = f"on {device}" if timing.opencl else "without OpenCL"
        self.setText(literal(f"{timing.method} {where}: {timing.total_ms:.1f} ms"))
        if timing.fallback and not self._explained:
            self._explained = True
            self._app.said(f"{timing.method} ran without OpenCL. {timing.fallback}")


class TimingDetails(QFrame):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._app, self.chooser, self.ran_on = app, DeviceChooser(app), paragraph(role="small")
        self.reranker = choice(
            "Re-ranker", Library.rerankers(), "", lambda name: app.prefer(reranker=name)
        )
        self.parts = Table("Timing", "Milliseconds", "OpenCL", "Without", narrow=70)
        self.bench = button("Benchmark against the paper's kernels", self._benchmark)
        self.parts.setSelectionMode(Table.SelectionMode.NoSelection)
        self.parts.setFixedHeight(8 * (self.fontMetrics().height() + 9) + 4)
        self.meaning = paragraph(_meaning(app), "small")
        choices = self.reranker, self.meaning, self.chooser, paragraph(OPENCL, "small")
        self.setLayout(
            down(*choices, self.parts, self.ran_on, across(self.bench), margins=(10, 10))
        )
        self.setProperty("role", "card")
        self.setFixedWidth(360)
        listen(self, self._show, app.nearest.loaded, app.nearest.timed)

    def _benchmark(self) -> None:
        self.hide()
        run_benchmark((self.parentWidget() or self).window(), self._app)

    def _show(self) -> None:
        if self.isVisible():
            self.fill()

    def fill(self) -> None:
        nearest, timing = self._app.nearest, self._app.nearest.timing
        self.meaning.setText(_meaning(self._app))
        nearest.time_without_opencl()
        self.reranker.setCurrentText(Library.rerankers().get(self._app.preferences.reranker, ""))
        self.parts.clear()
        if not timing:
            self.ran_on.setText("Select a photo to re-rank its neighbours.")
            return
        both = (timing, nearest.without_opencl) if timing.opencl else (None, timing)
        columns = [each.rows() | {"Whole": each.total_ms} if each else {} for each in both]
        for part in columns[not timing.opencl]:
            cells = (
                f"{each[part]:.2f}" if part in each else "–…"[timing.opencl] for each in columns
            )
            item = self.parts.add(part, part, *cells)
        (font := self.parts.font()).setBold(True)
        for column in range(item.columnCount()):
            item.setFont(column, font)
        self.ran_on.setText(
            f"OpenCL ran on {timing.device}." if timing.opencl else timing.fallback or ""
        )
