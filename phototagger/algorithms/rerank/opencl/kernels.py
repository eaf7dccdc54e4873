"""The buffers and launches of each form of RL-Sim*: one for CPUs, and one for GPUs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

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


class Tile(NamedTuple):
    first: int
    given: Ints
    result: Ints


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
        rows, result, _ = device.portion
        self.tile_rows = min(tile_rows(job.lists), len(rows))
        self.tiles = [
            Tile(
                some.start,
                np.ascontiguousarray(job.lists[some.start : some.stop], np.int32),
                result[some.start : some.stop],
            )
            for some in pieces(rows, self.tile_rows)
        ]

    @abstractmethod
    def run(self) -> None:
        """Write the device's portion of the result."""

    def tops_of(self, buffers: Sequence[cl.Buffer], k: int) -> cl.Buffer:
        """Return the top k of all lists, given where this device's tiles lie."""
        tops = self.device.empty(self.n, k)
        for tile, lists in zip(self.tiles, buffers, strict=True):
            place = tile.first, *tile.result.shape
            self.device.launch("initialise", "take_tops", lists, *place, k, tops)
        self.device.exchange(tops)
        return tops


class CpuKernels(Kernels):
    """A few one-item groups, each with a block of rows, which work on the arrays where they lie."""

    source, one_lane = "rlsim_cpu.cl", True

    def run(self) -> None:
        device, n, length, deepest = self.device, self.n, self.length, self.deepest
        depths = [k for k, _ in self.job.steps()]
        given = [device.over(tile.given, cl.mem_flags.READ_ONLY) for tile in self.tiles]
        results = [device.over(tile.result) for tile in self.tiles]
        tops = self.tops_of(given, depths[0])
        spans, holders = device.empty(n, 2), device.empty(n, deepest + _OCTET)
        inverted = spans, holders, device.empty(n if self.cap > 1 else 1, deepest + _OCTET)
        room = 2 * (max(length, _OCTET * deepest, _best_score(deepest, self.cap)) + 2 * _LINE)
        scratch = device.empty(self.tile_rows, length, 2), device.empty(device.groups, room), room
        scores = device.zeros(device.groups, n + 2 * _LINE)
        arguments = [*map(self._arguments, self.tiles, given, results)]

        for (k, cap), next_k in zip(self.job.steps(), [*depths[1:], 0], strict=True):
            device.start("initialise", "initialise", 1, 1, tops, n, k, cap, *inverted)
            tops = device.empty(n, next_k) if next_k else tops
            scoring = *scratch, n, k, cap, *inverted, scores
            for tile, lists in zip(self.tiles, arguments, strict=True):
                device.launch("update", "update_distances", *lists, *scoring)
                sorting = *scratch, _best_score(k, cap), tile.first, next_k, tops
                device.launch("sort", "sort_lists", *lists, *sorting)
            if next_k:
                device.exchange(tops)
        for tile, result in zip(self.tiles, results, strict=True):
            device.get(result, tile.result)

    def _arguments(
        self, tile: Tile, given: cl.Buffer, result: cl.Buffer
    ) -> tuple[int | cl.Buffer, ...]:
        """Return what both kernels are told of a tile."""
        rows, length = tile.result.shape
        sizes, moved = self.device.zeros(rows, 1), self.device.zeros(rows, 2 * -(-length // 64))
        return given, result, rows, length, self.deepest, sizes, moved


def _best_score(k: int, cap: int) -> int:
    return cap * (cap + 1) // 2 + (k - cap) * cap


class InPlaceKernels(Kernels):
    """A form that sorts whole lists in the device's own memory."""

    def run(self) -> None:
        """Lists stay on the device between iterations if they fit, else they pass through it."""
        if sum(tile.result.nbytes for tile in self.tiles) > room_for_lists(self.device.device):
            self._pass_through()
            return
        buffers = [self.device.put(tile.given) for tile in self.tiles]
        for k, cap in self.job.steps():
            self.initialise(self.tops_of(buffers, k), k, cap)
            for tile, lists in zip(self.tiles, buffers, strict=True):
                self.update_and_sort(lists, len(tile.result), k, cap)
        for tile, lists in zip(self.tiles, buffers, strict=True):
            self.device.get(lists, tile.result)

    def _pass_through(self) -> None:
        rows, result, _ = self.device.portion
        lists = self.device.empty(self.tile_rows, self.length)
        for tile in self.tiles:
            tile.result[:] = tile.given
        for k, cap in self.job.steps():
            tops = self.device.empty(self.n, k)
            self.device.write(tops, result[rows.start : rows.stop, :k], rows.start)
            self.device.exchange(tops)
            self.initialise(tops, k, cap)
            for tile in self.tiles:
                self.device.write(lists, tile.result)
                self.update_and_sort(lists, len(tile.result), k, cap)
                self.device.get(lists, tile.result)

    @abstractmethod
    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        """Invert the top k of all lists."""

    @abstractmethod
    def update_and_sort(self, lists: cl.Buffer, rows: int, k: int, cap: int) -> None:
        """Find the hits of one tile's lists, and move them to the front."""


class GpuKernels(InPlaceKernels):
    """A work-group a list."""

    source = "rlsim_gpu.cl"

    def __init__(self, device: OpenCLLauncher, job: Job) -> None:
        super().__init__(device, job)
        self.holders = device.empty(self.n, self.deepest, 2)
        self.hits = device.empty(self.tile_rows, self.length, 3)
        self.counts = device.empty(self.tile_rows)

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

    def update_and_sort(self, lists: cl.Buffer, rows: int, k: int, cap: int) -> None:
        def each_list(part: TimedPart, kernel: str, steps: int, *given: int | cl.Buffer) -> None:
            for some in self.device.launches(range(rows), steps):
                arguments = some.start, lists, self.length, *given, self.hits, self.counts
                self.device.start(part, kernel, len(some), self.device.lanes, *arguments)

        scoring = -(-self.length // _CHUNK) * (self.most_visits + _CHUNK)
        each_list("update", "update_distances", scoring, k, cap, self.spans, self.holders)
        each_list("sort", "sort_lists", self.length + min(self.length, self.most_visits) ** 2 // 16)
