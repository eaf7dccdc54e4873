"""Re-ranking on one OpenCL device: building `kernels/`, launching them, and timing them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank.job import TRIVIAL, Job, Outcome
from phototagger.algorithms.rerank.opencl.kernels import MAX_GROUP, CpuKernels, GpuKernels, Kernels
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher
from phototagger.algorithms.rerank.plan import Plan
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError, reason
from phototagger.core.locations import bundled
from phototagger.core.records import Timing


class OpenCLEngine:
    """The kernels, built for one device in the form that suits it, or in the form given."""

    def __init__(self, device: cl.Device, name: str, form: type[Kernels] | None = None) -> None:
        self._name = name
        self._form = form or (CpuKernels if device.type & cl.device_type.CPU else GpuKernels)
        self._lock = threading.Lock()  # A kernel holds its arguments, so runs cannot overlap.
        files = ("rlsim.cl", self._form.source, "groups.cl", "reciprocal.cl", "pool.cl")
        source = "".join(bundled("kernels", file).read_text("utf-8") for file in files)
        with self._explaining_failure():
            context = cl.Context([device])
            profiling = cl.command_queue_properties.PROFILING_ENABLE
            self._queue = cl.CommandQueue(context, properties=profiling)
            options = ["-cl-std=CL1.2", "-w", f"-DMAX_GROUP={MAX_GROUP}"]
            options += ["-DONE_LANE"] * (self._form is CpuKernels)
            program = cl.Program(context, source).build(options)
            self._kernels = {kernel.function_name: kernel for kernel in program.all_kernels()}
        # Some drivers finish compiling a kernel only when it is first launched.
        self.run(TRIVIAL)

    def run(self, job: Job | Plan) -> Outcome:
        """Re-rank a copy of the job's lists."""
        if isinstance(job, Plan):
            return self._follow(job)
        if job.lists.size >= 2**31:
            raise DeviceError("The OpenCL kernels take fewer than 2³¹ list entries.")
        with self._lock, self._explaining_failure():
            started = perf_counter()
            given = np.ascontiguousarray(job.lists, np.int32)
            lists = np.empty_like(given)
            form = self._form(self._queue, self._kernels, job, lists)
            try:
                events = self._enqueue(form, job, given, lists)
            finally:
                self._queue.finish()  # The device may be working in the arrays' own memory.
            return Outcome(lists, self._timing(started, events))

    def _follow(self, plan: Plan) -> Outcome:
        with self._lock, self._explaining_failure():
            started, one_lane = perf_counter(), self._form is CpuKernels
            launcher = OpenCLLauncher(self._queue, self._kernels, one_lane, len(plan.lists))
            try:
                lists = plan.follow(launcher)
            finally:
                self._queue.finish()
            parts = [launcher.events[part] for part in ("initialise", "update", "sort", "transfer")]
            return Outcome(lists, replace(self._timing(started, parts), method=plan.method))

    def _timing(self, started: float, events: list[list[cl.Event]]) -> Timing:
        total_ms = 1000 * (perf_counter() - started)
        initialise, update, sort, transfer = map(_milliseconds, events)
        return Timing(self._name, True, None, initialise, update, sort, transfer, total_ms)

    def _enqueue(self, form: Kernels, job: Job, given: Ints, lists: Ints) -> list[list[cl.Event]]:
        """Lists stay on the device between iterations if they fit, else they pass in tiles."""
        events: list[list[cl.Event]] = [[], [], [], []]
        initialise, update, sort, transfer = events

        def copy(target: Any, source: Any) -> None:
            transfer.append(cl.enqueue_copy(self._queue, target, source, is_blocking=not form.fits))

        if form.fits:
            copy(form.lists, given)
        else:
            lists[:] = given
        for k, cap in job.steps():
            if not form.fits:
                copy(form.lists, np.ascontiguousarray(lists[:, :k]))
            initialise += form.initialise(form.length if form.fits else k, k, cap)
            for first, rows in job.tiles():
                tile, start = lists[first : first + rows], first if form.fits else 0
                if not form.fits:
                    copy(form.lists, tile)
                update.append(form.update_distances(start, rows, k, cap))
                sort.append(form.sort_lists(start, rows, k, cap))
                if not form.fits:
                    copy(tile, form.lists)
        if form.fits:
            copy(lists, form.lists)
        return events

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except cl.Error as error:
            cause = reason(error).splitlines()[0]
            raise DeviceError(f"OpenCL failed on {self._name} ({cause}).") from error


def _milliseconds(events: list[cl.Event]) -> float:
    """Add up the device's own times. This raises if any of the commands failed."""
    return sum(event.profile.end - event.profile.start for event in events) / 1e6
