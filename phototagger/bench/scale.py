"""How a large library answers, through the API and in the window."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from phototagger.bench import faces, parts, synthetic
from phototagger.bench.describing import describing
from phototagger.bench.measuring import Measurement, milliseconds, peak_memory, percentile
from phototagger.bench.photos import importing, keywords
from phototagger.bench.reranking import made_up
from phototagger.core.arrays import small_matrices
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress
from phototagger.core.workers import Worker
from phototagger.descriptors.siglip import SIGLIP
from phototagger.library import Library
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store

_SECONDS = 7200


def measure(
    home: Path, photos: int, groups: Collection[str], torch_python: Path, progress: Progress
) -> list[Measurement]:
    def library() -> Path:
        return synthetic.build(home / str(photos), photos, progress)

    benchmarks: dict[str, Callable[[], Iterable[Measurement]]] = {
        "nearest": lambda: parts.nearest(Index(Store(library()))),
        "rerank": lambda: made_up.rerank_all(photos),
        "lce": lambda: parts.lce(photos),
        "prca": lambda: parts.prca(photos),
        "siglip": lambda: describing(torch_python),
        "keywords": lambda: keywords(photos),
        "import": lambda: importing(photos),
        "train": lambda: _in_fresh_process(_train, library()),
        "queries": lambda: _queries(library()),
        "window": lambda: window(library()),
        "faces": lambda: _faces(faces.build(home / f"{photos}-faces", photos, progress)),
    }
    found: list[Measurement] = []
    for group in groups:
        progress(f"Measuring {group}", 0, 0)
        found += benchmarks[group]()
    return found


def window(library: Path) -> Iterator[Measurement]:
    """Drive a window on a library, in a process of its own. This edits it, and undoes that."""
    _in_fresh_process(_use_once, library)
    command = [sys.executable, "-m", "phototagger.gui.stopwatch", str(library), str(time.time())]
    settings = {"QT_QPA_PLATFORM": "offscreen"} | os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    if done.returncode:
        raise PhototaggerError(f"The window could not be measured: {done.stderr.strip()[-300:]}")
    yield from (Measurement(**json.loads(line)) for line in done.stdout.splitlines())


def _use_once(folder: Path) -> list[Measurement]:
    """Leave the caches that a library has from the window in which it was imported."""
    with Library.open(folder) as library, small_matrices():
        library.catalog().details.load()
        if library.undescribed() == 0:
            library.suggest(*library.photo_ids()[:1].tolist())
    return []


def _queries(folder: Path) -> Iterator[Measurement]:
    with Library.open(folder) as library, small_matrices():
        tags = [synthetic.tag_name(tag) for tag in range(0, synthetic.TAGS, 150)]
        yield Measurement("A review page, p95", percentile(library.review, tags, 95))
        if SIGLIP.is_installed():
            yield Measurement("A search by description, p95", percentile(library.search, tags, 95))
        ids = [photo.id for photo in library.photos("is:untagged")[:10_000]]
        yield Measurement(
            f"Tagging {len(ids):,} photos", milliseconds(lambda: library.accept("new", *ids))
        )
        library.undo()


def _faces(folder: Path) -> list[Measurement]:
    return [*_in_fresh_process(faces.grouping, folder), *faces.answering(folder)]


def _in_fresh_process(work: Callable[[Path], list[Measurement]], folder: Path) -> list[Measurement]:
    with Worker() as worker:
        return worker.call(work, folder, timeout=_SECONDS)


def _train(folder: Path) -> list[Measurement]:
    with Library.open(folder) as library:
        seconds = milliseconds(library.train) / 1000
    return [
        Measurement("Training", seconds, "s"),
        Measurement("Peak memory in training", peak_memory(), "MB"),
    ]
