"""Finding OpenCL devices and trying them. A driver may crash or hang, so this runs in a worker.

pyopencl is imported inside each function: the parent names them without loading any driver.
"""

import os
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phototagger.algorithms.rerank import definitions, reciprocal, rlsim
from phototagger.algorithms.rerank.job import Engine, Job
from phototagger.algorithms.rerank.plan import Plan
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError
from phototagger.core.records import DeviceKind

if TYPE_CHECKING:
    from phototagger.algorithms.rerank.opencl.kernels import Kernels


@dataclass(frozen=True)
class ListedDevice:
    """A device that a driver lists, and where any process can find it."""

    name: str
    kind: DeviceKind
    own_memory: bool
    platform: int
    index: int

    def open(self, form: "type[Kernels] | None" = None) -> Engine:
        """Build the kernels for it, in this process."""
        import pyopencl as cl

        from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine

        # Linux often wakes all of PoCL's threads on one core, and moves them only after a short
        # run has ended. PoCL can pin them, but aborts at a core that this process may not use.
        if sys.platform == "linux" and os.sched_getaffinity(0) == {*range(os.cpu_count() or 1)}:
            os.environ.setdefault("POCL_AFFINITY", "1")
        try:
            device = cl.get_platforms()[self.platform].get_devices()[self.index]
        except (cl.Error, IndexError):
            raise DeviceError(f"The OpenCL driver no longer lists {self.name}.") from None
        engine = OpenCLEngine(device, self.name, form)
        if not engine.program.finishes_long_loops():
            raise DeviceError(f"OpenCL cuts long loops short on {self.name}.")
        return engine


def list_platforms() -> list[str]:
    """Return the names of the installed drivers."""
    import pyopencl as cl

    try:
        return [platform.name.strip() for platform in cl.get_platforms()]
    except cl.Error as error:
        if error.code == cl.status_code.PLATFORM_NOT_FOUND_KHR:
            return []
        raise


def list_devices(platform: int) -> list[ListedDevice]:
    """Return the devices of one driver."""
    import pyopencl as cl

    kinds: dict[int, DeviceKind] = {cl.device_type.CPU: "cpu", cl.device_type.GPU: "gpu"}
    return [
        ListedDevice(
            device.name.strip(),
            next((kind for bit, kind in kinds.items() if device.type & bit), "accelerator"),
            not device.host_unified_memory,
            platform,
            index,
        )
        for index, device in enumerate(cl.get_platforms()[platform].get_devices())
    ]


def try_out(candidate: ListedDevice) -> None:
    """Raise `DeviceError` unless the device builds the kernels and gets small jobs right."""
    engine = candidate.open()
    if not all(np.array_equal(engine.run(job).lists, right) for job, right in small_jobs()):
        raise DeviceError(f"OpenCL gave wrong results on {candidate.name}.")


def small_jobs(n: int = 90, k: int = 6) -> list[tuple[Job | Plan, Ints]]:
    """Return jobs that go through every kernel, each with its right result."""
    points = np.random.default_rng(0).normal(size=(n, 8))
    lists = np.argsort(np.linalg.norm(points[:, None] - points, axis=2))
    tops, once = lists[:, :k], definitions.rlsim_lists(lists, k, 1)
    return [
        (Job(lists, k, 1, "intersection"), definitions.rlsim_lists(lists, k, k)),
        (Job(lists, k, 2, "jaccard"), definitions.rlsim_lists(once, k + 1, 1)),
        (rlsim.first_scores(tops), definitions.rlsim_scores(tops, k, k)[0]),
        (reciprocal.plan(lists, k, 1), definitions.reciprocal_lists(lists, k, 1)),
        (reciprocal.first_scores(tops), definitions.reciprocal_first_scores(tops)),
    ]
