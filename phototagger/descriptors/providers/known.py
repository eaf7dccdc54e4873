"""The providers that phototagger knows, and how each is found and started."""

import sys
from importlib import import_module
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from phototagger.core.errors import DeviceError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_LEFT_TO_PROCESSOR = "fallback to CPU EP has been explicitly disabled"


class Provider(NamedTuple):
    title: str
    package: str
    """The distribution that has it: a plug-in, or a whole build of ONNX Runtime."""
    name: str
    """A plug-in's module, or else ONNX Runtime's name for it."""
    options: tuple[tuple[str, str], ...] = ()
    hardware: str = "GPU"
    """Which of a plug-in's devices to take."""

    def find(self) -> Distribution | None:
        """Builds of ONNX Runtime overwrite each other, so each may have a folder of its own."""
        apart = map(str, sorted(Path(sys.prefix, "providers").glob("*")))
        return next(iter(distributions(name=self.package, path=[*apart, *sys.path])), None)

    def open(self, graph: bytes) -> "InferenceSession":
        """Load a graph to run on this provider alone. The process must not have the runtime yet."""
        runtime = self._import_runtime()
        options = runtime.SessionOptions()
        # ONNX Runtime would silently use the processor, for some nodes or after an error.
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        options.enable_mem_pattern = False  # DirectML forbids it.
        providers = None
        if self.name.endswith("ExecutionProvider"):
            providers = [(self.name, dict(self.options))]
        else:
            options.add_provider_for_devices([self._device(runtime)], dict(self.options))
        try:
            return runtime.InferenceSession(graph, options, providers, enable_fallback=False)
        except Exception as error:
            if _LEFT_TO_PROCESSOR not in str(error):
                raise
            raise DeviceError(
                "It would leave the work to the processor: the card, its driver or a library is"
                " missing, or it cannot run the whole model."
            ) from error

    def _import_runtime(self) -> Any:
        if (found := self.find()) and (home := str(found.locate_file(""))) not in sys.path:
            sys.path.insert(0, home)
        import onnxruntime

        if self.name == "CUDAExecutionProvider":
            onnxruntime.preload_dlls()  # NVIDIA's libraries, if pip installed them.
        return onnxruntime

    def _device(self, runtime: Any) -> Any:
        plugin = import_module(self.name)
        name = plugin.get_ep_name()
        runtime.register_execution_provider_library(name, plugin.get_library_path())
        offered = [each for each in runtime.get_ep_devices() if each.ep_name == name]
        if fitting := [each for each in offered if each.device.type.name == self.hardware]:
            return max(fitting, key=lambda each: each.device.metadata.get("Discrete") == "1")
        kind = "graphics card" if self.hardware == "GPU" else "processor"
        raise DeviceError(f"It finds no {kind} that it supports.")


def _openvino(hardware: str) -> list[Provider]:
    title, options = f"OpenVINO {hardware}", (("device_type", hardware),)
    return [
        Provider(title, "onnxruntime-ep-openvino", "onnxruntime_ep_openvino", hardware=hardware),
        Provider(f"{title} (own runtime)", "onnxruntime-openvino", _OPENVINO, options),
    ]


_OPENVINO = "OpenVINOExecutionProvider"
_FASTEST_CARD = (("performance_preference", "high_performance"), ("device_filter", "gpu"))
_CORE_ML = Provider(
    "Core ML", "onnxruntime", "CoreMLExecutionProvider", (("ModelFormat", "MLProgram"),)
)

PROVIDERS = [
    Provider("CUDA", "onnxruntime-gpu", "CUDAExecutionProvider"),
    Provider("TensorRT RTX", "onnxruntime-ep-nv-tensorrt-rtx", "onnxruntime_ep_nv_tensorrt_rtx"),
    Provider("DirectML", "onnxruntime-directml", "DmlExecutionProvider", _FASTEST_CARD),
    *[_CORE_ML] * (sys.platform == "darwin"),
    Provider("WebGPU", "onnxruntime-ep-webgpu", "onnxruntime_ep_webgpu"),
    *_openvino("GPU"),
    *_openvino("CPU"),
]


def installed() -> dict[Provider, str]:
    """Return the version of each provider that is on this computer, without loading any."""
    return {each: found.version for each in PROVIDERS if (found := each.find())}
