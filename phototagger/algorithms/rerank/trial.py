"""Finding OpenCL devices and trying them. A driver may crash or hang, so this runs in a worker.

pyopencl is imported inside each function: the parent names them without loading any driver.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phototagger.algorithms.rerank.job import Engine, Job
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError
from phototagger.core.records import DeviceKind

if TYPE_CHECKING:
    from phototagger.algorithms.rerank.kernels import Kernels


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

        from phototagger.algorithms.rerank.opencl import OpenCLEngine

        try:
            device = cl.get_platforms()[self.platform].get_devices()[self.index]
        except (cl.Error, IndexError):
            raise DeviceError(f"The OpenCL driver no longer lists {self.name}.") from None
        return OpenCLEngine(device, self.name, form)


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
    """Raise `DeviceError` unless the device builds the kernels and gets a small job right."""
    engine = candidate.open()
    n, k = 90, 6
    lists = np.argsort(np.random.default_rng(0).random((n, n)) - np.eye(n))
    weights = np.maximum(k - np.argsort(lists), 0)
    for job, expected in [
        (Job(lists, k, 1, "intersection"), _by_definition(lists, weights)),
        (Job(lists, k, 1, "jaccard"), _by_definition(lists, np.sign(weights))),
    ]:
        if not np.array_equal(engine.run(job).lists, expected):
            raise DeviceError(f"OpenCL gave wrong results on {candidate.name}.")


def _by_definition(lists: Ints, weights: Ints) -> Ints:
    """Do one iteration by comparing all pairs, given what each photo weighs in each list."""
    scores = np.minimum(weights[:, None], weights[lists]).sum(axis=2)
    return np.take_along_axis(lists, np.argsort(-scores, kind="stable"), axis=1)
