"""A Wine prefix with Python for Windows, on a screen of its own."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

# With a space, and letters outside Windows' Western code page: every path passes through it.
_USER = "Zoë Łoś"
# Wine's own runtime lacks functions that NumPy calls, and its OpenMP leaves developed RAWs black.
_MICROSOFTS = "ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,msvcp140_2,vcomp140"
# A debugger that waits, entries in the host's menus, offers of downloads, and polling for devices.
_NEVER = "winedbg.exe,winemenubuilder.exe,mscoree,mshtml,winebus.sys,wineusb.sys"
_FONTS = Path("/usr/share/fonts/truetype/dejavu")


class Wine:
    def __init__(self, folder: Path) -> None:
        self.drive = folder / "prefix/drive_c"
        self.home = self.drive / "users" / _USER
        self.python = self.drive / "Python/python.exe"
        theirs = ("PYTHON", "PHOTOTAGGER_", "XDG_", "VIRTUAL_ENV", "WAYLAND_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(theirs)} | {
            "CI": "",  # There is no ExifTool or OpenCL driver here.
            "LC_ALL": "C.UTF-8",
            "PIP_COMPILE": "0",
            "USER": _USER,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{_MICROSOFTS}=n,b;{_NEVER}=d",
            "WINEPREFIX": str(self.drive.parent),
        }

    def name_of(self, path: Path) -> str:
        """Return a path as Windows' programs know it."""
        return "\\".join(["C:", *path.relative_to(self.drive).parts])

    def start(self, *command: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        """Start a program with its output in a pipe, since Wine cannot give Python a file."""
        words = [self.name_of(word) if isinstance(word, Path) else word for word in command]
        usual: dict[str, Any] = {"cwd": self.home, "stdin": subprocess.DEVNULL}
        usual |= {"env": self.environment, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *words], **usual | options)

    def run(self, *command: str | Path, **options: Any) -> None:
        """Run a program and pass on what it prints. Raise if it fails."""
        with self.start(*command, **options) as process:
            while process.stdout and (printed := os.read(process.stdout.fileno(), 4096)):
                os.write(1, printed)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)

    def on_host(self, *command: str | Path) -> str:
        """Run a program of Linux that needs the screen."""
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout


@contextmanager
def wine_in(folder: Path) -> Iterator[Wine]:
    """Start Wine, and at the end stop all that runs in it. The prefix is kept for next time."""
    wine = Wine(folder)
    wine.drive.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:

        def serve(command: str, **options: Any) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(command.split(), env=wine.environment, **options)
            stack.enter_context(process)
            stack.callback(process.send_signal, signal.SIGINT)
            return process

        quiet: dict[str, Any] = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        screen = serve("Xvfb -displayfd 1 -screen 0 1400x900x24", stdout=subprocess.PIPE)
        assert screen.stdout
        wine.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"
        serve("openbox", **quiet)
        serve("wineserver --foreground --persistent")
        # Wine's services start with the first program, and would hold its pipe open for good.
        wine.start("winecfg", "-v", "win10", cwd=folder, **quiet).wait()
        if not (done := folder / "furnished").exists():
            _furnish(wine)
            done.touch()
        yield wine


def _furnish(wine: Wine) -> None:
    """Install Python, and the parts of Windows 10 that the wheels use and Wine 8 lacks."""
    home, system = wine.python.parent, wine.drive / "windows/system32"
    shutil.rmtree(home, ignore_errors=True)
    create = "micromamba create --quiet --yes --platform win-64 --override-channels -c conda-forge"
    subprocess.run([*create.split(), "--prefix", home, "python=3.11", "icu"], check=True)
    shutil.copytree(_FONTS, wine.drive / "windows/Fonts", dirs_exist_ok=True)

    # Given a monitor's profile, Qt calls a function that Wine lacks, and then has no screen.
    for profile in system.glob("spool/drivers/color/*"):
        profile.unlink()

    # Rust's standard library takes its random numbers from here.
    _forward(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})

    # Qt uses Windows' ICU, which is the usual one without a version in its functions' names.
    (icu,) = home.glob("Library/bin/icuuc[0-9]*.dll")
    for part in home.glob("Library/bin/icu*[0-9].dll"):
        shutil.copy(part, system)
    icu.with_name("icuuc.dll").unlink()
    listing = subprocess.check_output(["objdump", "--private-headers", icu], text=True)
    names = re.findall(r"\b((ucnv_\w+)_\d+)$", listing, re.IGNORECASE | re.MULTILINE)
    _forward(system / "icuuc.dll", {plain: f"{icu.stem}.{full}" for full, plain in names})


def _forward(library: Path, targets: Mapping[str, str]) -> None:
    """Make a DLL without code, whose functions are those of other DLLs."""
    exports = "".join(f"{name} = {target}\n" for name, target in targets.items())
    (definition := library.with_suffix(".def")).write_text(f"EXPORTS\n{exports}")
    link = ["ld", "-m", "i386pep", "--shared", "--entry", "0"]
    subprocess.run([*link, "-o", library, definition], check=True)
