"""The devices that tests run on."""

from functools import cache

import pyopencl as cl

from phototagger.algorithms.rerank.compiled.engine import CompiledEngine
from phototagger.algorithms.rerank.devices import devices
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.opencl.kernels import CpuKernels, GpuKernels
from tests import unavailable

FORMS = {"cpu form": CpuKernels, "gpu form": GpuKernels}


def opencl_name():
    """Return the name of the best usable OpenCL device. Without one, skip; in CI, fail."""
    found = devices()
    if found[0].kind == "compiled":
        unavailable(found[-1].reason)
    return found[0].name


def opencl_device():
    name = opencl_name()
    listed = (device for platform in cl.get_platforms() for device in platform.get_devices())
    return next(device for device in listed if name.startswith(device.name.strip()))


@cache
def engine_for(name):
    """Return the compiled path, or one of `FORMS` on the best OpenCL device."""
    return OpenCLEngine(opencl_device(), name, FORMS[name]) if name in FORMS else CompiledEngine()
