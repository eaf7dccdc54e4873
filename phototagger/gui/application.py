"""Starting Qt, and keeping one window open on one library."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from phototagger.core.errors import DamagedLibrary, PhototaggerError
from phototagger.core.locations import default_library
from phototagger.gui import theme
from phototagger.gui.asking import Dialog, confirm
from phototagger.gui.preferences import Preferences, remember_library
from phototagger.gui.session import Session
from phototagger.gui.widgets import paragraph
from phototagger.gui.window import Window
from phototagger.library import Library
from phototagger.store.backups import list_backups
from phototagger.store.folder import DATABASE_NAME


class Shell(QObject):
    def __init__(self, library: Path) -> None:
        super().__init__()
        self.window = self._open(library)

    def switch(self, library: Path) -> None:
        """Open another library. If that fails, this one stays."""
        if library != self.window.session.library.folder:
            old, self.window = self.window, self._open(library)
            self.window.setGeometry(old.geometry())
            old.close()
            old.deleteLater()

    def report(
        self, kind: type[BaseException], error: BaseException, _: TracebackType | None
    ) -> None:
        self.window.session.report(error)

    def _open(self, library: Path) -> Window:
        window = Window(_session_on(library))
        remember_library(library)
        window.switch_wanted.connect(self.switch, Qt.ConnectionType.QueuedConnection)
        window.show()
        return window


def _session_on(library: Path) -> Session:
    """Open a library, offering its newest backup if it is damaged."""
    try:
        return Session(library)
    except DamagedLibrary as error:
        theme.apply(Preferences.load().theme)
        backups = list_backups(library / DATABASE_NAME)
        question = f"{error}\n\nRestore that backup now? The damaged database is kept beside it."
        if not (backups and confirm(None, "Restore", question)):
            raise
    Library.restore(library)
    return Session(library)


def start() -> QApplication:
    application = QApplication(["phototagger"])
    application.setApplicationName("phototagger")
    application.setDesktopFileName("phototagger")
    application.setWindowIcon(theme.application_icon())
    # While a lane runs Python, each of a repaint's hundreds of calls from Qt waits this long.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector would stop the window for a third of a second in a large scan,
    # and might destroy a widget on another thread.
    gc.disable()
    gc.freeze()
    collecting = QTimer(application, interval=200)
    collecting.timeout.connect(lambda: gc.collect(1))
    collecting.start()
    return application


def run(library: Path | None, folders: Sequence[Path]) -> int:
    application = start()
    try:
        shell = Shell((library or default_library()).expanduser().absolute())
    except PhototaggerError as error:
        if not sys.stderr.isatty():  # Started from a menu, the message would reach nobody.
            Dialog(None, "phototagger", paragraph(str(error), "")).exec()
        raise
    sys.excepthook = shell.report
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: shell.window.close())
    if folders:
        shell.window.jobs.add(folders)
    try:
        return application.exec()
    finally:
        shell.window.close()
