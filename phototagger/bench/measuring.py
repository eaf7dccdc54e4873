"""Stopwatches, and the form of a result."""

import importlib
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


@dataclass(frozen=True)
class Measurement:
    work: str
    value: float
    unit: str = "ms"
    peer: str | None = None
    peer_value: float | None = None
    """None if the peer is not installed."""


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def percentile(work: Callable[[Item], object], items: Iterable[Item], share: float) -> float:
    """Time the work on each item but the first, which warms up."""
    times = [milliseconds(lambda: work(item)) for item in items]  # noqa: B023 (called at once)
    return float(np.percentile(times[1:], share))


def peer(name: str) -> ModuleType | None:
    """Import a peer, which only developers install."""
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def peak_memory() -> float:
    """Return the most megabytes that this process has held, where Linux tells."""
    if sys.platform != "linux":
        return float("nan")
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000
