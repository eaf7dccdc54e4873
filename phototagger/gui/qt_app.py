"""The window's model, running on Qt's threads and event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog

from phototagger.app.app import App
from phototagger.gui.dialogs.dialog import ask_text, confirm
from phototagger.gui.preferences import load_preferences, save_preferences
from phototagger.gui.thumbnails import Pictures
from phototagger.library import Library

_STACK_BYTES = 16 << 20  # macOS would give 512 KB, which numba and OpenBLAS overflow.


class _Thread(QThread):
    def __init__(self, parent: QObject, run: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.run = run  # type: ignore[method-assign]


class _Mailbox(QObject):
    posted = Signal(object, int)

    def deliver(self, function: Callable[[], object], milliseconds: int) -> None:
        QTimer.singleShot(milliseconds, self, function) if milliseconds else function()


class QtApp(App):
    def __init__(self, library: Library) -> None:
        self.mailbox = _Mailbox()
        """The window adopts it, so that nothing is delivered once that is gone."""
        self.mailbox.posted.connect(self.mailbox.deliver, Qt.ConnectionType.QueuedConnection)
        super().__init__(library, load_preferences())
        self.pictures = Pictures(self)
        self.inputs_changed.connect(lambda: save_preferences(self.preferences))

    def start_thread(self, run: Callable[[], None]) -> Callable[[], object]:
        (thread := _Thread(self.mailbox, run)).start()
        return thread.wait

    def post(self, function: Callable[[], object], seconds: float = 0) -> None:
        self.mailbox.posted.emit(function, round(1000 * seconds))

    def ask_path(self, kind: str, title: str, hint: str = "") -> Path | None:
        window = QApplication.activeWindow()
        if kind == "folder":
            chosen = QFileDialog.getExistingDirectory(window, title)
        elif kind == "file":
            chosen, _ = QFileDialog.getOpenFileName(window, title, "", f"{hint};;All files (*)")
        else:
            chosen, _ = QFileDialog.getSaveFileName(window, title, hint)
        return Path(chosen) if chosen else None

    def ask_text(self, verb: str, question: str, text: str = "") -> str | None:
        return ask_text(QApplication.activeWindow(), verb, question, text)

    def confirm(self, verb: str, question: str) -> bool:
        return confirm(QApplication.activeWindow(), verb, question)
