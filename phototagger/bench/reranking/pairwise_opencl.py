"""The paper's own kernels, launched on the same buffers and timed the same way as ours."""

import pyopencl as cl

from phototagger.algorithms.rerank.opencl.kernels import Kernels


class PairwiseKernels(Kernels):
    source = "rlsim_pairwise.cl"

    def initialise(self, tops: cl.Buffer, k: int, cap: int) -> None:
        self.tops = tops

    def update_and_sort(
        self, lists: cl.Buffer, target: cl.Buffer, rows: int, k: int, cap: int
    ) -> None:
        start, length = self.device.start, self.length
        for some in self.device.launches(range(rows), length * (1 + k * k // 16)):
            given = some.start, lists, length, k, self.tops, self.hits
            start("update", "update_distances", len(some) * length, None, *given)
        for some in self.device.launches(range(rows), 1 + length * length // 16):
            start("sort", "sort_lists", len(some), None, some.start, lists, length, self.hits)
