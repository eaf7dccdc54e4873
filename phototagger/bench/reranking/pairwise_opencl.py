"""The paper's own kernels, launched on the same buffers and timed the same way as ours."""

import pyopencl as cl

from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl.kernels import InPlaceKernels
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher


class PairwiseKernels(InPlaceKernels):
    source = "rlsim_pairwise.cl"

    def __init__(self, device: OpenCLLauncher, job: Job) -> None:
        super().__init__(device, job)
        self.scores = device.empty(self.tile_rows, self.length)

    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        self.tops = tops

    def update_and_sort(self, lists: cl.Buffer, rows: int, k: int, cap: int) -> None:
        start, length = self.device.start, self.length
        for some in self.device.launches(range(rows), length * (1 + k * k // 16)):
            given = some.start, lists, length, k, self.tops, self.scores
            start("update", "update_distances", len(some) * length, None, *given)
        for some in self.device.launches(range(rows), 1 + length * length // 16):
            start("sort", "sort_lists", len(some), None, some.start, lists, length, self.scores)
