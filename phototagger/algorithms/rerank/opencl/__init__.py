"""Building and launching the kernels on an OpenCL device."""
