"""Freeing memory: garbage is collected on the window's thread, when nobody would notice.

Left to itself, the collector would stop the window for a third of a second in a large scan, and
might destroy a widget on another thread.
"""

import ctypes
import gc
import platform

from PySide6.QtCore import QObject, QTimer

from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import listen

_YOUNG_MS, _PAUSE_MS = 200, 60_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def share_one_heap() -> None:
    """glibc gives each thread that starts later a heap, and what one has freed no other can use.

    Arrays stay out of it from 4 MB, where NumPy asks for huge pages, so they leave no holes.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 4 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)  # It no longer adapts, and would stay at 128 kB.


def collect_young(application: QObject) -> None:
    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=_YOUNG_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()


def collect_all(window: QObject, app: QtApp) -> None:
    """That takes a tenth of a second, so it waits for a long pause, or for the window's end."""

    def unless_busy() -> None:
        is_busy = any(queue.pending for queue in app.queues if queue is not app.watching)
        pause.start() if is_busy else gc.collect()

    pause = QTimer(window, interval=_PAUSE_MS, singleShot=True)
    pause.timeout.connect(unless_busy)
    signs_of_life = app.changed, app.selected, app.browser.moved, app.pictures.arrived
    listen(pause, lambda: pause.start(), *signs_of_life)
    # A closed library and its window refer to each other, and may hold gigabytes.
    window.destroyed.connect(lambda: QTimer.singleShot(_YOUNG_MS, lambda: gc.collect()))
