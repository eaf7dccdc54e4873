"""The paper's own kernels, launched on the same buffers and timed the same way as ours."""

import pyopencl as cl

from phototagger.algorithms.rerank.opencl.kernels import Kernels
from phototagger.core.errors import DeviceError


class PairwiseKernels(Kernels):
    source = "rlsim_pairwise.cl"

    def initialise(self, stride: int, k: int, cap: int) -> list[cl.Event]:
        if not self.fits:
            raise DeviceError("The pairwise kernels need all the lists on the device.")
        return [self.launch("initialise", self.n, None, self.lists, stride, k, self.holders)]

    def update_distances(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        tile = self.lists, first, self.length
        return self.launch(
            "update_distances", rows * self.length, None, *tile, k, self.holders, self.hits
        )

    def sort_lists(self, first: int, rows: int, k: int, cap: int) -> cl.Event:
        return self.launch("sort_lists", rows, None, self.lists, first, self.length, self.hits)
