"""The buffers and launches of each form of the kernels: one for CPUs, and one for GPUs."""

from abc import ABC, abstractmethod
from functools import cache
from typing import ClassVar

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank.job import HIT, Job
from phototagger.core.arrays import Ints

MAX_GROUP = 64
_STRIDE = 32  # As in rlsim_cpu.cl, which reads and writes that far past the end.
_INT = 4  # Bytes. A span and a holder are two each.


def room_for_lists(device: cl.Device) -> int:
    return min(device.max_mem_alloc_size, device.global_mem_size // 2)


def allocate(queue: cl.CommandQueue, size: int) -> cl.Buffer:
    return cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size)


def group_size(queue: cl.CommandQueue, kernels: dict[str, cl.Kernel]) -> int:
    """Return the greatest power of two that every kernel takes, up to `MAX_GROUP`."""
    limit = min(MAX_GROUP, queue.device.max_work_item_sizes[0])
    for kernel in kernels.values():
        own = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device)
        limit = min(limit, own)
    return 1 << (limit.bit_length() - 1)


def launch(
    queue: cl.CommandQueue,
    kernel: cl.Kernel,
    groups: int,
    size: int | None,
    *arguments: int | cl.Buffer,
) -> cl.Event:
    """Run `groups` groups of `size` items. With no size, the driver groups that many."""
    _declare(kernel, tuple(map(type, arguments)))
    shape = ((groups * size,), (size,)) if size else ((groups,), None)
    return kernel(queue, *shape, *arguments)


@cache
def _declare(kernel: cl.Kernel, types: tuple[type, ...]) -> None:
    """Left to guess the arguments' types, pyopencl takes several times as long over a launch."""
    kernel.set_scalar_arg_dtypes([None if kind is cl.Buffer else np.int32 for kind in types])


class Kernels(ABC):
    """One job's buffers, and how one form of the kernels is launched on them.

    `lists` is the array that the result is to end up in.
    """

    source: ClassVar[str]

    def __init__(
        self, queue: cl.CommandQueue, kernels: dict[str, cl.Kernel], job: Job, lists: Ints
    ) -> None:
        self.queue, self.kernels = queue, kernels
        self.n, self.length = lists.shape
        deepest = max(k for k, _cap in job.steps())
        self.fits = lists.nbytes <= room_for_lists(queue.device)
        if not self.fits:  # It holds the top k of all lists, and then each tile in turn.
            self.lists = self.allocate(_INT * max(self.n * deepest, job.tile_rows * self.length))
        elif queue.device.type & cl.device_type.CPU:  # It can work on the array where it lies.
            self.lists = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=lists)
        else:
            self.lists = self.allocate(lists.nbytes)
        self.spans = self.allocate(2 * _INT * self.n)
        self.holders = self.allocate(_INT * (2 * self.n * deepest + _STRIDE))
        self.hits = self.allocate(HIT.itemsize * job.tile_rows * self.length)
        self.counts = self.allocate(_INT * job.tile_rows)

    @abstractmethod
    def initialise(self, stride: int, k: int, cap: int) -> list[cl.Event]:
        """Invert the top k of all lists, which lie `stride` entries apart."""

    @abstractmethod
    def update_distances(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        """Find the hits of one tile's lists."""

    @abstractmethod
    def sort_lists(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        """Move those hits to the front of their lists."""

    def allocate(self, size: int) -> cl.Buffer:
        return allocate(self.queue, size)

    def launch(
        self, name: str, groups: int, size: int | None, *arguments: int | cl.Buffer
    ) -> cl.Event:
        return launch(self.queue, self.kernels[name], groups, size, *arguments)


class CpuKernels(Kernels):
    """A few one-item groups, each with a block of rows."""

    source = "rlsim_cpu.cl"

    def __init__(
        self, queue: cl.CommandQueue, kernels: dict[str, cl.Kernel], job: Job, lists: Ints
    ) -> None:
        super().__init__(queue, kernels, job, lists)
        self.workers = 4 * queue.device.max_compute_units  # So that a busy core holds up little.
        zeros = np.zeros((self.workers, self.n), np.int32)
        self.scores = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=zeros)
        best = max(_best_score(k, cap) for k, cap in job.steps())
        self.room = max(4 * self.n, best) + 2 * _STRIDE
        self.scratch = self.allocate(_INT * self.workers * self.room)

    def initialise(self, stride: int, k: int, cap: int) -> list[cl.Event]:
        top = self.lists, self.n, stride, k, cap
        return [self.launch("initialise", 1, 1, *top, self.spans, self.holders)]

    def update_distances(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        given = self.lists, first, rows, self.length, self.n, k, cap, self.spans, self.holders
        written = self.hits, self.counts, self.scores, self.scratch, self.room
        return self.launch("update_distances", self.workers, 1, *given, *written)

    def sort_lists(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        tile = self.lists, first, rows, self.length, _best_score(k, cap)
        used = self.hits, self.counts, self.scratch, self.room
        return self.launch("sort_lists", self.workers, 1, *tile, *used)


def _best_score(k: int, cap: int) -> int:
    return sum(min(weight, cap) for weight in range(1, k + 1))


class GpuKernels(Kernels):
    """A work-group a list."""

    source = "rlsim_gpu.cl"

    def __init__(
        self, queue: cl.CommandQueue, kernels: dict[str, cl.Kernel], job: Job, lists: Ints
    ) -> None:
        super().__init__(queue, kernels, job, lists)
        self.allocated = self.allocate(_INT)
        self.group_size = group_size(queue, kernels)

    def initialise(self, stride: int, k: int, cap: int) -> list[cl.Event]:
        each_photo = -(-self.n // self.group_size), self.group_size
        each_holder = -(-self.n * k // self.group_size), self.group_size
        top = self.lists, self.n, stride, k
        return [
            self.launch("clear_spans", *each_photo, self.n, self.spans, self.allocated),
            self.launch("count_holders", *each_holder, *top, self.spans),
            self.launch("allocate_spans", *each_photo, self.n, self.spans, self.allocated),
            self.launch("fill_holders", *each_holder, *top, cap, self.spans, self.holders),
        ]

    def update_distances(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        given = self.lists, first, self.length, k, cap, self.spans, self.holders
        return self.launch(
            "update_distances", rows, self.group_size, *given, self.hits, self.counts
        )

    def sort_lists(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        tile = self.lists, first, self.length
        return self.launch("sort_lists", rows, self.group_size, *tile, self.hits, self.counts)
