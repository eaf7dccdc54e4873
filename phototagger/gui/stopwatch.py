"""Timing the real window. The benchmarks run this with a library and the time of launch."""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from phototagger.app.views import ALL, View
from phototagger.bench.measuring import Measurement, milliseconds, peak_memory
from phototagger.gui.application import open_window, start
from phototagger.library import Library

_RERANKINGS = (
    (False, "default", ""),
    (True, "default", ", re-ranked"),
    (True, "reciprocal", ", reciprocal"),
)
_CLICKS = 40
_QUERIES = (
    "{tag}",
    "{tag:.5}",
    "{when:%B %Y}",
    "{tag} {when:%Y} 4+ stars",
    "{folder}",
    "rating:3.. camera:nikon not {tag}",
    "caption:harbour iso:800..",
    "near:Paris or is:untagged",
)


def until(condition: Callable[[], object]) -> None:
    """Run the event loop until something holds, and has been painted."""
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def rest(seconds: float) -> None:
    end = time.monotonic() + seconds
    until(lambda: time.monotonic() > end)


class Stopwatch:
    def __init__(self, library: Path) -> None:
        self.window = open_window(Library.open(library))
        self.app, self.grid = self.window.app, self.window.photos.grid
        self._beats: list[float] = []
        self._pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._pulse.start()
        self.window.show()

    def figures(self, launched: float) -> Iterator[Measurement]:
        app = self.app
        until(lambda: len(self.grid.ids))
        yield Measurement("Launch to a usable grid", time.time() - launched, "s")
        self._beats.clear()
        until(lambda: not app.queries.pending)
        yield Measurement("Launch to the first suggestions", time.time() - launched, "s")
        until(lambda: not app.files.pending)
        yield Measurement("Launch to the end of the rescan", time.time() - launched, "s")
        yield self._longest_stall("starting and rescanning")
        self._calm()
        for step in range(300):
            self.grid.verticalScrollBar().setValue(step * 700)
            rest(0.01)
        yield self._longest_stall("scrolling")
        self._pulse.setInterval(20)  # Each beat takes the GIL from the work that is being timed.
        for rerank, reranker, name in _RERANKINGS:
            app.prefer(rerank=rerank, reranker=reranker)
            self._calm()
            clicks = [self._click() for _ in range(_CLICKS)]
            yield _p95(f"Click to neighbours and suggestions{name}", clicks)
        app.prefer(rerank=False)
        self._pulse.setInterval(2)
        yield from self._searching()
        yield from self._deciding()
        yield from self._selecting()
        yield Measurement("Peak memory in browsing", peak_memory(), "MB")
        yield from self._working()

    def _searching(self) -> Iterator[Measurement]:
        catalog = self.app.catalog
        self._calm()
        worded, described = [], []
        for tag in catalog.commonest_names(6):
            photo = catalog.record(int(random.choice(self.grid.ids)))
            when = photo.taken_at or datetime.now()
            parts = {"tag": tag, "when": when, "folder": photo.path.parent.name}
            worded += [self._search(query.format(**parts)) for query in _QUERIES]
            described.append(self._search(f"{when:%Y} {tag} on a beach at dusk"))
            described.append(self._search(f"a red kite flying over the hills, like {tag}"))
            self._search("is:tagged")
        yield _p95("A typed query to its photos", worded)
        if catalog.descriptor.embed_text:
            yield _p95("The same, with a description", described)
        yield self._longest_stall("searching")
        self.app.browser.go(ALL)
        self._calm()

    def _deciding(self) -> Iterator[Measurement]:
        app, review = self.app, self.app.review
        tag, shown, times, clicks = app.catalog.commonest_names(1)[0], [], [], []
        self._calm()
        for _ in range(20):
            self._click()
            rest(0.1)
            started = time.perf_counter()
            self.window.inspector.entry.entered.emit(["timed"])
            until(lambda: any(chip.tag == "timed" for chip in self.window.inspector.chips.shown))
            shown.append(1000 * (time.perf_counter() - started))
            until(lambda: not app.edits.pending)
            times.append(1000 * (time.perf_counter() - started))
            clicks.append(self._select(random.randrange(len(self.grid.ids))))
        yield _p95("A decision to its repaint", shown)
        yield Measurement("A decision to being synced and counted, median", float(np.median(times)))
        yield Measurement("A click at once after that, median", float(np.median(clicks)))
        yield self._longest_stall("deciding")
        review.start(tag, by_photo=True)
        for page in range(11):
            until(lambda: review.seen)
            rest(0.3)
            started = time.perf_counter()
            review.confirm()
            until(lambda: review.marks)
            times[page] = 1000 * (time.perf_counter() - started)
        yield Measurement("Confirming a page to the next, median", float(np.median(times[:11])))
        for _ in range(20 + 11):
            self._edit(app.undo)
        app.browser.go(ALL)

    def _selecting(self) -> Iterator[Measurement]:
        app = self.app
        self._calm()
        self.grid.selectAll()
        rest(1)
        yield self._longest_stall("selecting all")
        app.select(self.grid.ids[:10_000].tolist())
        self._calm()
        yield Measurement(f"Tagging {len(app.selection):,} selected photos", self._type_tag())
        self._edit(app.undo)
        app.select(self.grid.ids[:1].tolist())

    def _working(self) -> Iterator[Measurement]:
        from phototagger.demo.scenes import write_scenes

        app = self.app
        with tempfile.TemporaryDirectory() as scratch:
            write_scenes(Path(scratch), 100)
            self._calm()
            app.jobs.add(Path(scratch))
            until(lambda: not app.files.pending)
            yield self._longest_stall("importing")
            self._edit(lambda: app.edit(lambda: app.library.forget(scratch)))
        self._calm()
        app.learner.train()
        until(lambda: not app.learning.has("train"))
        yield self._longest_stall("training")
        yield Measurement("Peak memory of the window in training", peak_memory(), "MB")

    def _click(self) -> float:
        """Scroll to a random photo and see it, then time the click on it."""
        row, learning = random.randrange(len(self.grid.ids)), self.app.learning
        self.grid.scrollTo(self.grid.model().index(row, 0))
        rest(0.05)
        until(lambda: not any(queue.pending for queue in self.app.queues if queue is not learning))
        rest(0.1)
        return self._select(row)

    def _select(self, row: int) -> float:
        started = time.perf_counter()
        self.app.select([int(self.grid.ids[row])])
        until(lambda: not self.app.queries.pending)
        return 1000 * (time.perf_counter() - started)

    def _search(self, query: str) -> float:
        """Let completion see the query, then time it from Enter."""
        browser, box = self.app.browser, self.window.search
        box.setText(query)
        box.textEdited.emit(query)
        rest(0.2)
        started = time.perf_counter()
        browser.go(view := View("typed", query))
        until(lambda: browser.listing.view == view)
        return 1000 * (time.perf_counter() - started)

    def _type_tag(self) -> float:
        entered = self.window.inspector.entry.entered
        return milliseconds(lambda: self._edit(lambda: entered.emit(["timed"])))

    def _edit(self, act: Callable[[], object]) -> None:
        act()
        until(lambda: not self.app.edits.pending)

    def _calm(self) -> None:
        """Stop the survey and the retraining, so that each figure is of one thing."""
        while any(queue.pending for queue in self.app.queues):
            self.app.learning.cancel()
            rest(0.05)
        self._beats[:] = [time.perf_counter()]

    def _longest_stall(self, during: str) -> Measurement:
        return Measurement(
            f"Longest stall while {during}", 1000 * float(np.diff(self._beats).max())
        )


def _p95(work: str, times: list[float]) -> Measurement:
    return Measurement(f"{work}, p95", float(np.percentile(times, 95)))


def main(library: str, launched: str) -> None:
    _application = start()
    with tempfile.TemporaryDirectory() as preferences:  # Not the user's own.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        stopwatch = Stopwatch(Path(library))
        try:
            for figure in stopwatch.figures(float(launched)):
                print(json.dumps(asdict(figure)), flush=True)
        finally:
            stopwatch.window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
