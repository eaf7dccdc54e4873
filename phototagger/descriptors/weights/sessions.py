"""Loading a graph into ONNX Runtime."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads this as it is imported.


def open_session(graph: Path | bytes, threads: int = 1, arena: bool = True) -> "InferenceSession":
    """Load a graph to run on the CPU. With 0 threads it takes every core.

    Its `arena` keeps the memory of one run for the next, which many small sessions cannot afford.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = arena
    # Idle threads would otherwise spin, on cores that workers need for photos.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
