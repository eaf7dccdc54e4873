"""The buffers and launches of each form of RL-Sim*: one for CPUs, and one for GPUs."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher
from phototagger.algorithms.rerank.plan import TimedPart, pieces, tile_rows
from phototagger.core.arrays import Ints

_OCTET, _LINE = 8, 16  # As in rlsim_cpu.cl, which reads and writes that far past an end.
_CHUNK = 1024  # As in rlsim_gpu.cl.


def room_for_lists(device: cl.Device) -> int:
    return device.global_mem_size // 2


class Kernels(ABC):
    """One job's buffers, and how one form of the kernels is launched on them."""

    source: ClassVar[str]
    one_lane: ClassVar[bool] = False

    def __init__(self, device: OpenCLLauncher, job: Job) -> None:
        self.device, self.job = device, job
        self.n, self.length = job.lists.shape
        self.deepest, self.cap = max(job.steps())
        if self.n * (self.deepest + _OCTET) >= 2**31:
            raise MemoryError("the top k of all lists must have fewer than 2³¹ entries")
        self.tile_rows = min(tile_rows(job.lists), len(device.portion.rows))
        self.hits = device.empty(self.tile_rows, self.length, 3)
        self.counts = device.empty(self.tile_rows)

    def run(self) -> Ints:
        """Lists stay on the device between iterations if they fit, else they pass through it."""
        rows, result, _ = self.device.portion
        given = np.ascontiguousarray(self.job.lists[rows.start : rows.stop], np.int32)
        own = result[rows.start : rows.stop]
        tiles = [slice(tile.start, tile.stop) for tile in pieces(range(len(own)), self.tile_rows)]
        if given.nbytes <= room_for_lists(self.device.device):
            self._keep(given, own, tiles)
        else:
            self._pass_through(given, own, tiles)
        return result

    def _keep(self, given: Ints, own: Ints, tiles: list[slice]) -> None:
        sources, targets = zip(*(self.load(given[tile], own[tile]) for tile in tiles), strict=True)
        for k, cap in self.job.steps():
            tops = self.device.empty(self.n, k)
            for tile, lists in zip(tiles, sources, strict=True):
                place = self.device.portion.rows[tile.start], len(own[tile]), self.length
                self.device.launch("initialise", "take_tops", lists, *place, k, tops)
            self.device.exchange(tops)
            self.initialise(tops, k, cap)
            for tile, lists, target in zip(tiles, sources, targets, strict=True):
                self.update_and_sort(lists, target, len(own[tile]), k, cap)
            sources = targets
        for tile, target in zip(tiles, targets, strict=True):
            self.device.get(target, own[tile])

    def _pass_through(self, given: Ints, own: Ints, tiles: list[slice]) -> None:
        lists = self.device.empty(self.tile_rows, self.length)
        for k, cap in self.job.steps():
            tops = self.device.empty(self.n, k)
            self.device.write(tops, given[:, :k], self.device.portion.rows.start)
            self.device.exchange(tops)
            self.initialise(tops, k, cap)
            for tile in tiles:
                self.device.write(lists, given[tile])
                self.update_and_sort(lists, lists, len(own[tile]), k, cap)
                self.device.get(lists, own[tile])
            given = own

    def load(self, given: Ints, result: Ints) -> tuple[cl.Buffer, cl.Buffer]:
        """Return where a tile's lists are read at first, and where they are sorted into."""
        is_cpu = self.device.device.type & cl.device_type.CPU
        lists = self.device.over(result) if is_cpu else self.device.empty(*result.shape)
        self.device.write(lists, given)
        return lists, lists

    @abstractmethod
    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        """Invert the top k of all lists."""

    @abstractmethod
    def update_and_sort(
        self, lists: cl.Buffer, target: cl.Buffer, rows: int, k: int, cap: int
    ) -> None:
        """Find the hits of one tile's lists, and move them to the front."""


class CpuKernels(Kernels):
    """A few one-item groups, each with a block of rows."""

    source, one_lane = "rlsim_cpu.cl", True

    def __init__(self, device: OpenCLLauncher, job: Job) -> None:
        super().__init__(device, job)
        self.spans = device.empty(self.n, 2)
        self.holders = device.empty(self.n, self.deepest + _OCTET)
        self.weights = device.empty(self.n if self.cap > 1 else 1, self.deepest + _OCTET)
        self.scores = device.zeros(device.groups, self.n + 2 * _LINE)
        half = max(self.length, _OCTET * self.deepest, _best_score(self.deepest, self.cap))
        room = 2 * (half + 2 * _LINE)
        self.scratch = device.zeros(device.groups, room), room

    def load(self, given: Ints, result: Ints) -> tuple[cl.Buffer, cl.Buffer]:
        return self.device.over(given, cl.mem_flags.READ_ONLY), self.device.over(result)

    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        inverted = self.spans, self.holders, self.weights
        self.device.start("initialise", "initialise", 1, 1, tops, self.n, k, cap, *inverted)

    def update_and_sort(
        self, lists: cl.Buffer, target: cl.Buffer, rows: int, k: int, cap: int
    ) -> None:
        shape, hits = (rows, self.length), (self.hits, self.counts)
        given = lists, *shape, self.n, k, cap, self.spans, self.holders, self.weights
        self.device.launch("update", "update_distances", *given, *hits, self.scores, *self.scratch)
        best = _best_score(k, cap)
        self.device.launch("sort", "sort_lists", lists, target, *shape, best, *hits, *self.scratch)


def _best_score(k: int, cap: int) -> int:
    return cap * (cap + 1) // 2 + (k - cap) * cap


class GpuKernels(Kernels):
    """A work-group a list."""

    source = "rlsim_gpu.cl"

    def __init__(self, device: OpenCLLauncher, job: Job) -> None:
        super().__init__(device, job)
        self.holders = device.empty(self.n, self.deepest, 2)

    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        def each_item(kernel: str, items: int, *arguments: int | cl.Buffer) -> None:
            lanes = self.device.lanes
            self.device.start("initialise", kernel, -(-items // lanes), lanes, *arguments)

        def each_holder(kernel: str, *arguments: int | cl.Buffer) -> None:
            for rows in self.device.launches(range(self.n), 2 * k):
                each_item(kernel, len(rows) * k, rows.start, len(rows), tops, k, *arguments)

        self.spans, totals = self.device.zeros(2, self.n), self.device.zeros(1, 2)
        each_holder("count_holders", self.spans)
        each_item("allocate_spans", self.n, self.n, self.spans, totals)
        each_holder("fill_holders", cap, self.spans, self.holders)
        # Copies of one photo all hold each other, which makes their lists far slower than others.
        self.most_visits = k * int(self.device.get(totals, np.empty(2, np.int32))[1])

    def update_and_sort(
        self, lists: cl.Buffer, target: cl.Buffer, rows: int, k: int, cap: int
    ) -> None:
        def each_list(part: TimedPart, kernel: str, steps: int, *given: int | cl.Buffer) -> None:
            for some in self.device.launches(range(rows), steps):
                arguments = some.start, lists, self.length, *given, self.hits, self.counts
                self.device.start(part, kernel, len(some), self.device.lanes, *arguments)

        scoring = -(-self.length // _CHUNK) * (self.most_visits + _CHUNK)
        each_list("update", "update_distances", scoring, k, cap, self.spans, self.holders)
        each_list("sort", "sort_lists", self.length + min(self.length, self.most_visits) ** 2 // 16)
