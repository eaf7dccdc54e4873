"""Where re-ranking runs, and how long each kernel took."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from phototagger.gui.dialogs.benchmark import run_benchmark
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    Meter,
    across,
    down,
    grid_of,
    icon_button,
    listen,
    tip,
)

_PARTS = {
    "initialise_ms": "Initialise",
    "update_ms": "Update distances",
    "sort_ms": "Sort lists",
    "transfer_ms": "Transfers",
    "total_ms": "Whole",
}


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


class TimingPanel(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__(accessibleName="RL-Sim* timing")
        self.chooser, self.ran_on = DeviceChooser(app), Line("Starting the device…", "small")
        self.times = {part: Line("–", "small") for part in _PARTS}
        purpose = "Benchmark against the paper's kernels"
        self.bench = icon_button("model", purpose, lambda: run_benchmark(self.window(), app))
        self._bars = {part: Meter(name) for part, name in _PARTS.items()}
        self._app, self._explained = app, False
        for label in self.times.values():
            label.setAlignment(Qt.AlignmentFlag.AlignRight)
            label.setMinimumWidth(52)
        names = (Line(name, "small") for name in _PARTS.values())
        table = grid_of(zip(names, self._bars.values(), self.times.values(), strict=True), (8, 2))
        table.setColumnStretch(1, 1)
        top = across(self.chooser, self.bench, gap=4)
        self.setLayout(down(top, self.ran_on, table, STRETCH, gap=4, margins=(4, 2)))
        self.setFixedWidth(250)
        listen(self, self._show, app.nearest.loaded)

    def _show(self) -> None:
        if not (timing := self._app.nearest.timing):
            return
        for part in _PARTS:
            self.times[part].setText(f"{getattr(timing, part):.2f} ms")
            self._bars[part].show_share(getattr(timing, part) / max(timing.total_ms, 1e-9))
        compiled = f"RL-Sim* ran compiled, without OpenCL. {timing.fallback or ''}"
        self.ran_on.setText(f"RL-Sim* on OpenCL: {timing.device}" if timing.opencl else compiled)
        if timing.fallback and not self._explained:
            self._explained = True
            self._app.said(compiled)
