"""Choosing where re-ranking runs. Each device is tried once a process, when it is first wanted."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from phototagger.algorithms.rerank.job import COMPILED, TRIVIAL, Engine, Job, Outcome
from phototagger.algorithms.rerank.plan import Plan
from phototagger.algorithms.rerank.speeds import quickest_team, run_together, speed
from phototagger.algorithms.rerank.trial import ListedDevice, list_devices, list_platforms, try_out
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError, PhototaggerError, reason
from phototagger.core.records import Device
from phototagger.core.workers import Worker

if TYPE_CHECKING:
    from phototagger.algorithms.rerank.opencl.kernels import Kernels

BEST_OPENCL = "opencl"

_LISTING_SECONDS = 30
_TRIAL_SECONDS = 90
# Trying and timing further devices takes a second or two, which only a long job can win back.
_FEWEST_TO_SHARE, _SHORTEST_TO_SHARE_MS = 20_000, 5000
_NO_DRIVER = (
    "No OpenCL device was found: install your graphics card's driver, or PoCL to use the processor"
    " (pocl-opencl-icd on Debian and Ubuntu)."
)


class OpenCLDevices:
    """The machine's OpenCL devices. This process loads a driver only after a worker has."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._listed: dict[str, ListedDevice] | None = None
        self._unlisted: list[Device] = []
        self._faults: dict[str, str | None] = {}
        self._engines: dict[str, Engine] = {}

    def describe(self) -> list[Device]:
        """Try them all; return them best first, then the drivers that could not list theirs."""
        with self._lock, Worker() as worker:
            tried = [(c, self._fault(c, worker)) for c in self._list(worker).values()]
            return [Device(c.name, c.kind, not fault, fault) for c, fault in tried] + self._unlisted

    def open(self, name: str) -> Engine:
        """Return the engine of one device, or of the best usable one for "opencl"."""
        with self._lock, Worker() as worker:
            faults = []
            for candidate in self._list(worker).values():
                if name not in (BEST_OPENCL, candidate.name):
                    continue
                if fault := self._fault(candidate, worker):
                    faults.append(fault)
                    continue
                if candidate.name not in self._engines:
                    self._engines[candidate.name] = candidate.open()
                return self._engines[candidate.name]
            faults += [str(d.reason) for d in self._unlisted if name in (BEST_OPENCL, d.name)]
            self.require(name)
            raise DeviceError(" ".join(faults))

    def require(self, name: str) -> None:
        """Refuse a name that no device has, usable or not."""
        with self._lock, Worker() as worker:
            names = [BEST_OPENCL, COMPILED, *self._list(worker)]
            if name not in names and all(name != each.name for each in self._unlisted):
                choices = ", ".join(map(repr, names))
                raise DeviceError(f"There is no device {name!r}; use one of {choices}.")

    def listed(self) -> dict[str, ListedDevice]:
        with self._lock, Worker() as worker:
            return self._list(worker)

    def _list(self, worker: Worker) -> dict[str, ListedDevice]:
        if self._listed is None:
            found, self._unlisted = _list_drivers(worker)
            found.sort(key=lambda c: (c.kind != "gpu", c.kind == "cpu", not c.own_memory))
            taken = {BEST_OPENCL, COMPILED, *(device.name for device in self._unlisted)}
            renamed = (replace(c, name=_numbered(c.name, taken)) for c in found)
            self._listed = {candidate.name: candidate for candidate in renamed}
        return self._listed

    def _fault(self, candidate: ListedDevice, worker: Worker) -> str | None:
        if candidate.name not in self._faults:
            try:
                worker.call(try_out, candidate, timeout=_TRIAL_SECONDS)
                self._faults[candidate.name] = None
            except DeviceError as error:
                self._faults[candidate.name] = str(error)
            except _WORKER_FAILURES as error:
                self._faults[candidate.name] = _fault_text(
                    f"OpenCL failed on {candidate.name}", error
                )
        return self._faults[candidate.name]


_WORKER_FAILURES = (PhototaggerError, OSError, RuntimeError)


def _list_drivers(worker: Worker) -> tuple[list[ListedDevice], list[Device]]:
    """Return the devices that drivers list, and an unusable entry for each reason for fewer."""
    try:
        platforms = worker.call(list_platforms, timeout=_LISTING_SECONDS)
    except _WORKER_FAILURES as error:
        return [], [Device(BEST_OPENCL, "gpu", False, _fault_text("OpenCL could not start", error))]
    found: list[ListedDevice] = []
    unlisted: list[Device] = []
    for index, platform in enumerate(platforms):
        try:
            found += worker.call(list_devices, index, timeout=_LISTING_SECONDS)
        except _WORKER_FAILURES as error:
            fault = _fault_text(f"The OpenCL driver {platform} could not list its devices", error)
            unlisted.append(Device(f"{platform} (driver {index + 1})", "gpu", False, fault))
    if not found and not unlisted:
        unlisted.append(Device(BEST_OPENCL, "gpu", False, _NO_DRIVER))
    return found, unlisted


def _fault_text(what: str, error: Exception) -> str:
    return f"{what} ({reason(error).splitlines()[0].rstrip('.')})."


def _numbered(name: str, taken: set[str]) -> str:
    """Number a name that is taken, as that of a second, identical card is."""
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} ({number})"
    taken.add(unique)
    return unique


_opencl = OpenCLDevices()
_warm: set[tuple[Engine, Callable[..., Ints]]] = set()
"""A plan's kernels are compiled when first launched, which no timing should include."""


@cache
def _compiled() -> Engine:
    from phototagger.algorithms.rerank.compiled.engine import (
        CompiledEngine,
    )  # numba is slow to import.

    return CompiledEngine()


def devices() -> list[Device]:
    """Return every place where re-ranking might run, best first, with the unusable ones last."""
    found = [*_opencl.describe(), Device(COMPILED, "compiled", usable=True)]
    return sorted(found, key=lambda device: not device.usable)


def require_device(name: str | None) -> None:
    if name and name not in (BEST_OPENCL, COMPILED):
        _opencl.require(name)


def engine_with(name: str, form: "type[Kernels]") -> Engine:
    """Build other kernels for a usable device."""
    return _opencl.listed()[name].open(form)


def run(job: Job | Plan, device: str | Sequence[str] | None) -> Outcome:
    """Do a job on a device, or on several. Only None falls back to the compiled path."""
    if device is not None:
        names = [device] if isinstance(device, str) else device
        return run_together([*dict.fromkeys(_ready(name, job) for name in names)], job)
    try:
        return run_together(_best_engines(job), job)
    except DeviceError as error:
        logging.getLogger(__name__).debug("Re-ranking without OpenCL: %s", error)
        outcome = run(job, COMPILED)
        return outcome._replace(timing=replace(outcome.timing, fallback=str(error)))


def _ready(name: str, job: Job | Plan) -> Engine:
    engine = _compiled() if name == COMPILED else _opencl.open(name)
    if isinstance(job, Plan) and (engine, job.steps) not in _warm:
        engine.run(replace(job, lists=TRIVIAL.lists))
        _warm.add((engine, job.steps))
    return engine


def _best_engines(job: Job | Plan) -> list[Engine]:
    best, n, listed = _ready(BEST_OPENCL, job), len(job.lists), _opencl.listed()
    has_partner = [each.kind for each in listed.values()] != ["cpu"]
    if not has_partner or n < _FEWEST_TO_SHARE or n / speed(best, job) < _SHORTEST_TO_SHARE_MS:
        return [best]
    engines = []
    for name in listed:
        with suppress(DeviceError):
            engines.append(_ready(name, job))
    if all(listed[engine.name].kind != "cpu" for engine in engines):  # Else its cores are taken.
        engines.append(_ready(COMPILED, job))
    return quickest_team(engines, job) if len(engines) > 1 else [best]
