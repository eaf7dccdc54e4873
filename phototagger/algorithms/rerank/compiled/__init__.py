"""The kernels' twins without OpenCL, compiled by numba."""
