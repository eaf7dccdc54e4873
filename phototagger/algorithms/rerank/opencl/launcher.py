"""Following a plan on an OpenCL queue."""

from collections import defaultdict
from math import prod

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank.opencl.kernels import allocate, group_size, launch
from phototagger.algorithms.rerank.plan import TimedPart
from phototagger.core.arrays import Ints


class OpenCLLauncher:
    def __init__(
        self, queue: cl.CommandQueue, kernels: dict[str, cl.Kernel], one_lane: bool, photos: int
    ) -> None:
        self._queue, self._kernels = queue, kernels
        self._lanes = 1 if one_lane else group_size(queue, kernels)
        self.events: dict[str, list[cl.Event]] = defaultdict(list)
        # Several groups a core keep it busy, but each takes up to 12 bytes a photo as scratch.
        device = queue.device
        wanted = (4 if one_lane else 16) * device.max_compute_units
        self.groups = max(1, min(wanted, photos, device.global_mem_size // 4 // (12 * photos)))

    def put(self, array: Ints) -> cl.Buffer:
        array = np.ascontiguousarray(array, np.int32)
        buffer = allocate(self._queue, array.nbytes)
        copy = cl.enqueue_copy(self._queue, buffer, array, is_blocking=False)
        self.events["transfer"].append(copy)
        return buffer

    def empty(self, *shape: int) -> cl.Buffer:
        return allocate(self._queue, 4 * prod(shape))

    def get(self, buffer: cl.Buffer, into: Ints) -> Ints:
        self.events["transfer"].append(cl.enqueue_copy(self._queue, into, buffer))
        return into

    def launch(self, part: TimedPart, kernel: str, *arguments: int | cl.Buffer) -> None:
        event = launch(self._queue, self._kernels[kernel], self.groups, self._lanes, *arguments)
        self.events[part].append(event)
