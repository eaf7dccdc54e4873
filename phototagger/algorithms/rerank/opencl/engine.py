"""Re-ranking on one OpenCL device: running a job or a plan, and saying why it failed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import pyopencl as cl

from phototagger.algorithms.rerank.job import TRIVIAL, Job, Outcome
from phototagger.algorithms.rerank.opencl.kernels import CpuKernels, GpuKernels, Kernels
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher
from phototagger.algorithms.rerank.opencl.program import BuiltKernels
from phototagger.algorithms.rerank.plan import Plan, Portion
from phototagger.core.errors import DeviceError, reason
from phototagger.core.records import Timing


class OpenCLEngine:
    """The kernels, built for one device in the form that suits it, or in the form given."""

    def __init__(self, device: cl.Device, name: str, form: type[Kernels] | None = None) -> None:
        self.name = name
        self._form = form or (CpuKernels if device.type & cl.device_type.CPU else GpuKernels)
        self._lock = threading.Lock()  # A kernel holds its arguments, so runs cannot overlap.
        with self._explaining_failure():
            self.program = BuiltKernels(device, self._form.source, self._form.one_lane)
        # Some drivers finish compiling a kernel only when it is first launched.
        self.run(TRIVIAL)

    def run(self, job: Job | Plan, portion: Portion | None = None) -> Outcome:
        with self._lock, self._explaining_failure():
            started = perf_counter()
            launcher = OpenCLLauncher(self.program, portion or Portion.whole(job.lists))
            try:
                if isinstance(job, Plan):
                    lists = job.follow(launcher)
                else:
                    self._form(launcher, job).run()
                    lists = launcher.portion.result
            finally:
                self.program.queue.finish()  # The device may be working in the arrays' own memory.
            total = 1000 * (perf_counter() - started)
            initialise, update, sort, transfer = launcher.milliseconds()
        times = initialise, update, sort, transfer, total
        return Outcome(lists, Timing(self.name, True, None, *times, job.method))

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (cl.Error, MemoryError) as error:
            cause = reason(error).splitlines()[0]
            raise DeviceError(f"OpenCL failed on {self.name} ({cause}).") from error
