"""Where re-ranking runs, and how long each kernel took."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from phototagger.core.records import Device, Timing
from phototagger.gui.bench_dialog import run_benchmark
from phototagger.gui.session import Session
from phototagger.gui.widgets import STRETCH, Line, across, down, icon_button, meter, tip

_PARTS = {
    "initialise_ms": "Initialise",
    "update_ms": "Update distances",
    "sort_ms": "Sort lists",
    "transfer_ms": "Transfers",
    "total_ms": "Whole",
}


class DeviceChooser(QComboBox):
    """Finding the devices takes seconds, so it waits until it is first shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Device for re-ranking")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._session, self._asked = session, False
        self.addItem("Best device", "")
        self.activated.connect(lambda: session.prefer(device=self.currentData()))
        session.outlook_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._asked:
            self._asked = True
            self._session.queries.submit(lambda _: self._session.library.devices(), self._fill)
        super().showEvent(event)

    def _fill(self, devices: list[Device]) -> None:
        for device in devices:
            text = (
                "Compiled, without OpenCL"
                if device.kind == "compiled"
                else f"OpenCL: {device.name}"
            )
            self.addItem(text if device.usable else f"Not usable: {device.name}", device.name)
            self.setItemData(
                self.count() - 1, tip(device.reason or device.name), Qt.ItemDataRole.ToolTipRole
            )
        if self.findData(self._session.preferences.device) < 0:  # It has been unplugged.
            self._session.prefer(device="")
        self._follow()

    def _follow(self) -> None:
        self.setCurrentIndex(max(self.findData(self._session.preferences.device), 0))


class TimingPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("RL-Sim* timing")
        self.chooser, self.ran_on = DeviceChooser(session), Line("Starting the device…", "small")
        self.times = {part: Line("–", "small") for part in _PARTS}
        self.bench = icon_button(
            "model",
            "Benchmark against the paper's kernels",
            lambda: run_benchmark(self.window(), session),
        )
        self._bars = {part: meter() for part in _PARTS}
        self._session, self._explained = session, False
        table = QGridLayout()
        table.setVerticalSpacing(2)
        table.setHorizontalSpacing(8)
        for row, (part, name) in enumerate(_PARTS.items()):
            self.times[part].setAlignment(Qt.AlignmentFlag.AlignRight)
            self.times[part].setMinimumWidth(52)
            self._bars[part].setAccessibleName(name)
            for column, cell in enumerate(
                [Line(name, "small"), self._bars[part], self.times[part]]
            ):
                table.addWidget(cell, row, column)
        table.setColumnStretch(1, 1)
        self.setLayout(
            down(
                across(self.chooser, self.bench, gap=4),
                self.ran_on,
                table,
                STRETCH,
                gap=4,
                margins=(4, 2),
            )
        )
        self.setFixedWidth(250)

    def show_timing(self, timing: Timing | None) -> None:
        if timing is None:
            return
        for part in _PARTS:
            self.times[part].setText(f"{getattr(timing, part):.2f} ms")
            self._bars[part].setValue(
                round(1000 * min(getattr(timing, part) / max(timing.total_ms, 1e-9), 1))
            )
        compiled = f"RL-Sim* ran compiled, without OpenCL. {timing.fallback or ''}"
        self.ran_on.setText(f"RL-Sim* on OpenCL: {timing.device}" if timing.opencl else compiled)
        if timing.fallback and not self._explained:
            self._explained = True
            self._session.said.emit(compiled)
