"""One run on an OpenCL queue: its buffers, its launches and their times."""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from time import perf_counter

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank.opencl.program import BuiltKernels, seconds_of
from phototagger.algorithms.rerank.plan import Portion, TimedPart, pieces
from phototagger.core.arrays import Ints

# Windows resets a GPU that one launch keeps from the display for 2 s, and macOS after a few more.
# A step is an access anywhere in memory, or 16 comparisons along a row.
LAUNCH_STEPS = 1 << 27
_INT = 4  # Bytes.


class OpenCLLauncher:
    def __init__(self, program: BuiltKernels, portion: Portion) -> None:
        self._program, self._queue, self.portion = program, program.queue, portion
        self.device, self.lanes = program.device, program.lanes
        self._photos = photos = len(portion.result)
        self._events: list[tuple[str, cl.Event]] = []
        self._lent: list[cl.Buffer] = []
        self._seconds = dict.fromkeys(["initialise", "update", "sort", "transfer"], 0.0)
        # Several groups a core keep it busy, but each takes up to 12 bytes a photo as scratch.
        wanted = (4 if program.one_lane else 16) * self.device.max_compute_units
        room = min(self.device.global_mem_size // 4, self.device.max_mem_alloc_size, 12 << 27)
        self.groups = max(1, min(wanted, len(portion.rows), room // (12 * photos)))

    def put(self, array: Ints) -> cl.Buffer:
        self.write(buffer := self.empty(*array.shape), array)
        return buffer

    def empty(self, *shape: int) -> cl.Buffer:
        size = _INT * prod(shape)
        if size > self.device.max_mem_alloc_size:  # Some drivers fail only at the first launch.
            largest = self.device.max_mem_alloc_size >> 20
            raise MemoryError(f"{size >> 20:,} MiB are needed at once, and it allows {largest:,}")
        return cl.Buffer(self._program.context, cl.mem_flags.READ_WRITE, size)

    def zeros(self, rows: int, length: int) -> cl.Buffer:
        if self._program.one_lane:
            return self.over(np.zeros((rows, length), np.int32))
        self.launch("initialise", "clear", rows, length, buffer := self.empty(rows, length))
        return buffer

    def over(self, array: Ints, access: int = cl.mem_flags.READ_WRITE) -> cl.Buffer:
        """Return a buffer by which a CPU works on an array where it lies."""
        buffer = cl.Buffer(self._program.context, access | cl.mem_flags.USE_HOST_PTR, hostbuf=array)
        self._lent.append(buffer)  # Which keeps the array until the kernels have ended.
        return buffer

    def write(self, buffer: cl.Buffer, array: Ints, first_row: int = 0) -> None:
        array = np.ascontiguousarray(array, np.int32)
        self._copy(buffer, array, dst_offset=first_row * array[0].nbytes, is_blocking=False)

    def get(self, buffer: cl.Buffer, into: Ints, first_row: int = 0) -> Ints:
        self._copy(into, buffer, src_offset=first_row * into[0].nbytes)
        return into

    def launch(self, part: TimedPart, kernel: str, *arguments: int | cl.Buffer) -> None:
        self.start(part, kernel, self.groups, self.lanes, *arguments)

    def start(
        self, part: TimedPart, kernel: str, groups: int, size: int | None, *given: int | cl.Buffer
    ) -> None:
        """Launch in a shape of the caller's own."""
        self._time(part, partial(self._program.enqueue, kernel, groups, size, *given))
        self._queue.flush()  # Or the watchdog may see a batch of launches as one.

    def launches(self, rows: range, steps: int) -> Iterator[range]:
        return pieces(rows, len(rows) if self._program.one_lane else max(1, LAUNCH_STEPS // steps))

    def exchange(self, buffer: cl.Buffer) -> None:
        rows, _, swap = self.portion
        if swap:
            own = np.empty((len(rows), buffer.size // _INT // self._photos), np.int32)
            for theirs, array in swap(self.get(buffer, own, rows.start)):
                self.write(buffer, array, theirs.start)

    def milliseconds(self) -> list[float]:
        """Return the time of each kind of kernel, and of the transfers, once all have ended."""
        while self._events:
            part, event = self._events.pop()
            self._seconds[part] += seconds_of(event)
        return [1000 * seconds for seconds in self._seconds.values()]

    def _copy(self, target: Ints | cl.Buffer, source: Ints | cl.Buffer, **options: int) -> None:
        self._time("transfer", partial(cl.enqueue_copy, self._queue, target, source, **options))

    def _time(self, part: str, enqueue: Callable[[], cl.Event]) -> None:
        if self._program.events_keep_time:
            self._events.append((part, enqueue()))
        else:
            started = perf_counter()
            enqueue().wait()
            self._seconds[part] += perf_counter() - started
