"""The kernels, built for one device, and what that device's driver can be trusted with."""

import warnings
from functools import cache
from time import perf_counter

import numpy as np
import pyopencl as cl

from phototagger.core.locations import bundled

MAX_GROUP = 64
_CONCLUSIVE_SECONDS = 0.02  # Far longer than a launch takes to start.


class BuiltKernels:
    def __init__(self, device: cl.Device, rlsim_source: str, one_lane: bool) -> None:
        files = "groups.cl", "rlsim.cl", rlsim_source, "reciprocal.cl", "pool.cl"
        source = "".join(bundled("kernels", file).read_text("utf-8") for file in files)
        context, profiling = cl.Context([device]), cl.command_queue_properties.PROFILING_ENABLE
        options = ["-cl-std=CL1.2", "-w", f"-DMAX_GROUP={MAX_GROUP}", *["-DONE_LANE"] * one_lane]
        # Intel's compiler reports its success, which pyopencl makes a warning.
        with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
            built = cl.Program(context, source).build(options)
        self.device, self.one_lane = device, one_lane
        self.context = context  # Intel's driver drops one that only a queue holds.
        self.queue = cl.CommandQueue(context, properties=profiling)
        self._kernels = {kernel.function_name: kernel for kernel in built.all_kernels()}
        self._power = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4)
        self.lanes = 1 if one_lane else self._group_size()
        self.events_keep_time = self._events_keep_time()

    def enqueue(
        self, name: str, groups: int, size: int | None, *arguments: int | cl.Buffer
    ) -> cl.Event:
        """Run `groups` groups of `size` items. With no size, the driver groups that many."""
        _declare(kernel := self._kernels[name], tuple(map(type, arguments)))
        shape = ((groups * size,), (size,)) if size else ((groups,), None)
        event: cl.Event = kernel(self.queue, *shape, *arguments)
        return event

    def finishes_long_loops(self) -> bool:
        """Mesa's llvmpipe leaves a work-item's loops after 65,535 turns, and reports nothing."""
        steps, power = 1 << 18, np.zeros(1, np.uint32)
        self.enqueue("spin", 1, 1, steps, self._power)
        cl.enqueue_copy(self.queue, power, self._power)
        return int(power[0]) == pow(3, steps, 2**32)

    def _group_size(self) -> int:
        """Return the greatest power of two that every kernel takes, up to `MAX_GROUP`."""
        wanted = cl.kernel_work_group_info.WORK_GROUP_SIZE
        limits = (each.get_work_group_info(wanted, self.device) for each in self._kernels.values())
        limit = min(MAX_GROUP, self.device.max_work_item_sizes[0], *limits)
        return 1 << (limit.bit_length() - 1)

    def _events_keep_time(self) -> bool:
        """Run ever longer launches, until an event agrees with the wall or three clearly do not.

        Apple's events are some 42 times too short, by no constant factor, and Mesa's may be empty.
        """
        steps, misses = 1 << 12, 0
        while misses < 3:
            started = perf_counter()
            event = self.enqueue("spin", 1, 1, steps, self._power)
            self.queue.finish()
            wall = perf_counter() - started
            if wall / 4 < seconds_of(event) < 2 * wall:
                return True
            if wall > _CONCLUSIVE_SECONDS or steps >= 1 << 26:
                misses += 1
            else:
                steps *= 4
        return False


def seconds_of(event: cl.Event) -> float:
    """Return the device's own time. This raises if the command failed."""
    return (event.profile.end - event.profile.start) / 1e9


@cache
def _declare(kernel: cl.Kernel, types: tuple[type, ...]) -> None:
    """Left to guess the arguments' types, pyopencl takes several times as long over a launch."""
    kernel.set_scalar_arg_dtypes([None if kind is cl.Buffer else np.int32 for kind in types])
