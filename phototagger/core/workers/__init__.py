"""Work in other processes: one call at a time, or a stream of items on all cores."""

from phototagger.core.workers.pool import (
    SECONDS_A_FILE,
    Wanted,
    map_in_workers,
    sharing_workers,
    wanted_first,
    work_in_batches,
)
from phototagger.core.workers.process import Worker, WorkerLost

__all__ = [
    "SECONDS_A_FILE",
    "Wanted",
    "Worker",
    "WorkerLost",
    "map_in_workers",
    "sharing_workers",
    "wanted_first",
    "work_in_batches",
]
