"""Collecting garbage on the window's thread, and only when nobody would notice.

Left to itself, the collector would stop the window for a third of a second in a large scan, and
might destroy a widget on another thread.
"""

import gc
import time

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import listen

_EVERY_MS = 200
_QUIET_SECONDS, _UNWATCHED_SECONDS = 4, 60


def collect_young(application: QObject) -> None:
    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=_EVERY_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()


class FullCollections(QTimer):
    """Frees what has lived longer, such as a closed library: once in each pause in the work."""

    def __init__(self, window: QObject, app: QtApp) -> None:
        super().__init__(window, interval=_EVERY_MS)
        self._app = app
        self._collected_at = time.monotonic()
        self._stirred_at = self._collected_at + _QUIET_SECONDS  # The start has loading to finish.
        listen(self, self._stir, app.changed, app.selected, app.inputs_changed)
        listen(self, self._stir, app.browser.moved, app.pictures.arrived)
        self.timeout.connect(self._collect_if_due)
        self.start()

    def _stir(self) -> None:
        self._stirred_at = time.monotonic()

    def _collect_if_due(self) -> None:
        app, now = self._app, time.monotonic()
        if any(queue.pending for queue in app.queues if queue is not app.watching):
            self._stir()
        is_quiet = now - self._stirred_at > _QUIET_SECONDS
        # An import can go on for hours without a pause, but seldom in front.
        is_behind = QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive
        is_unwatched = is_behind and now - self._collected_at > _UNWATCHED_SECONDS
        if self._stirred_at >= self._collected_at and (is_quiet or is_unwatched):
            gc.collect()
            self._collected_at = time.monotonic()
