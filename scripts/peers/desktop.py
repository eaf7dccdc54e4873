"""A screen, a session bus and a home of their own, in which to run another photo manager."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

_PATIENCE = 240
# digiKam's built-in browser does not run as root.
_USER = "nobody" if sys.platform == "linux" and os.geteuid() == 0 else None


class Desktop:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.environment = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}

    def hand_over(self, *folders: Path) -> None:
        """Let the programs change their home and these folders, whose parents must be open."""
        if _USER:
            subprocess.run(["chown", "-R", _USER, self.home, *folders], check=True)

    @contextmanager
    def running(self, *command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
        """Run a program until the block ends. What it says goes to a log in the home."""
        with (self.home / f"{Path(command[0]).name}.log").open("a") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(
                command,
                env=self.environment,
                text=True,
                user=_USER,
                process_group=0,
                **streams | options,
            )
        with process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.kill(-process.pid, signal.SIGTERM)  # Its whole group.

    def xdotool(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def await_window(self, title: str) -> None:
        """Wait until a window whose title starts so has the keyboard."""
        wait_for(lambda: self.xdotool("getactivewindow", "getwindowname").startswith(title), title)


@contextmanager
def desktop(home: Path) -> Iterator[Desktop]:
    home.mkdir(parents=True, exist_ok=True)
    made = Desktop(home)
    made.hand_over()
    services = {
        "DISPLAY": (":", "Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp"),
        "DBUS_SESSION_BUS_ADDRESS": ("", "dbus-daemon --session --nofork --print-address"),
    }
    with ExitStack() as stack:
        for variable, (prefix, command) in services.items():
            service = stack.enter_context(made.running(*command.split(), stdout=subprocess.PIPE))
            assert service.stdout
            made.environment[variable] = prefix + service.stdout.readline().strip()
        stack.enter_context(made.running("openbox"))
        yield made


def wait_for(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {_PATIENCE} s for {what}.")
        time.sleep(0.3)
    return result
