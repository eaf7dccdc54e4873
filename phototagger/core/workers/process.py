"""A worker process, for code that can crash or hang: decoders, exiv2, OpenCL drivers.

`multiprocessing` does not fit. One crash breaks its whole pool, and its spawned children re-run
the script of whoever called the API.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from phototagger.core.errors import PhototaggerError

Result = TypeVar("Result")

# There is a worker for each core, so its libraries must keep to one thread.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"
)
_POLL_SECONDS = 0.1


class WorkerLost(PhototaggerError):
    """A worker crashed, or was stopped for taking too long."""


class Worker:
    """One child process. It starts on first use, and again after it is lost."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, function: Callable[..., Result], *arguments: object, timeout: float) -> Result:
        """Run an importable function in the child; return its result or raise its exception."""
        process = self._running()
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            succeeded, outcome = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            timed_out = watchdog.finished.wait(_POLL_SECONDS)
            self._stop()
            cause = f"took more than {timeout:g} s" if timed_out else "crashed"
            logging.getLogger(__name__).info("The worker running %s %s", function, cause)
            raise WorkerLost(f"The process working on it {cause}.") from None
        finally:
            watchdog.cancel()
            watchdog.join()
        if not succeeded:
            raise outcome
        result: Result = outcome
        return result

    def close(self) -> None:
        """End the child for good. A call in another thread raises `WorkerLost`."""
        self._closed = True
        self._stop()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise WorkerLost("The work was stopped.")
            if self._process is None:
                self._process = _start()
            return self._process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                process.wait()


def _start() -> subprocess.Popen[bytes]:
    python, flags = sys.executable, 0
    settings = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
    if sys.platform == "win32":
        # A venv's Python is a launcher there. Its child would still hold a photo open when we had
        # killed it and waited, so we start that child as the launcher would.
        settings["__PYVENV_LAUNCHER__"] = python
        python = str(Path(vars(sys)["_base_executable"]).with_name("python.exe"))
        flags = subprocess.CREATE_NO_WINDOW  # A hidden console, which Ctrl+C does not reach.
    return subprocess.Popen(
        [python, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=settings,
        # Ctrl+C is for the parent. In a session of its own, Linux would ignore `nice`.
        process_group=0,
        creationflags=flags,
    )


def serve() -> None:
    """Answer a parent's calls until it goes away, at a low priority: the window comes first."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(
            this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
        # A crash or an empty card reader must not leave it waiting behind a dialog.
        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX | msvcrt.SEM_FAILCRITICALERRORS)
    else:
        os.nice(5)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # C libraries print warnings, which would corrupt the replies.
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        replies.write(_answer(function, arguments))
        replies.flush()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((True, function(*arguments)))
    except (PhototaggerError, OSError) as error:
        return pickle.dumps((False, error))
    except Exception as error:  # Other libraries' exceptions may not survive pickling.
        return pickle.dumps((False, RuntimeError(f"{type(error).__name__}: {error}")))
