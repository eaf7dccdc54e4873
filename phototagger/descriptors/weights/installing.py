"""The steps of an installation that do not depend on the model."""

import hashlib
import operator
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from phototagger.core.progress import Progress
from phototagger.core.workers import map_in_workers

_WEEK = 7 * 24 * 3600  # In effect no timeout: a line may be slow, and the user can cancel.


class Official(NamedTuple):
    """A file as the model's maker publishes it."""

    name: str
    size: int
    sha256: str


def sole_installer(folder: Path, progress: Progress) -> AbstractContextManager[object]:
    """Take a lock between processes, which the system frees if its holder dies."""
    from filelock import FileLock, Timeout

    while True:
        with suppress(Timeout):
            return FileLock(folder / "install.lock").acquire(timeout=0.1)
        progress("Waiting for another installation of the model", 0, 0)


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def is_genuine(path: Path, file: Official, progress: Progress) -> bool:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        if size_of(path) != file.size:
            return False
        while chunk := stream.read(1 << 24):
            digest.update(chunk)
            progress("Checking the model", stream.tell(), file.size)
    return digest.hexdigest() == file.sha256


def in_worker(job: Callable[[], None], report: Callable[[], None]) -> None:
    """Run a job in a process that dies as soon as `report` raises, even in a stalled read."""
    report()
    ((_, outcome),) = map_in_workers(operator.call, [job], timeout=_WEEK, while_waiting=report)
    if isinstance(outcome, Exception):
        raise outcome
