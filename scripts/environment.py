"""Setting a checkout up on a fresh machine. It needs nothing but Python's standard library."""

from __future__ import annotations  # The Python 3.9 of macOS must get as far as being refused.

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"

# Debian's and Ubuntu's package for each shared library that Qt needs.
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_TEST_PROGRAMS = {"exiftool": "libimage-exiftool-perl", "oclgrind": "oclgrind"}


def prepare(*, for_tests: bool) -> None:
    """Install what is missing. With everything in place, this takes no time."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this may be run by any Python)
        sys.exit(f"phototagger needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if sys.platform == "linux" and (missing := missing_packages(for_tests)):
        install_packages(missing)
    _install_project(".[dev]" if for_tests else ".")


def run(*arguments: str, cwd: Path | None = None) -> None:
    """Run the environment's Python, and exit as it does."""
    # Ctrl+C reaches it too, and `call` would kill it before it had saved its work.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([str(PYTHON), *arguments], cwd=cwd))


def missing_packages(for_tests: bool) -> dict[str, str]:
    """Return the package for each thing that the system lacks."""
    missing = {name: package for name, package in _QT_LIBRARIES.items() if not _loads(name)}
    if not (PYTHON.exists() or importlib.util.find_spec("ensurepip")):
        missing["Python's venv"] = "python{}.{}-venv".format(*sys.version_info)
    # A removed driver can leave its entry behind.
    if not any(
        _loads(icd.read_text().strip()) for icd in Path("/etc/OpenCL/vendors").glob("*.icd")
    ):
        missing["an OpenCL driver"] = "pocl-opencl-icd"
    for program, package in _TEST_PROGRAMS.items():
        if for_tests and not shutil.which(program):
            missing[program] = package
    return missing


def install_packages(missing: dict[str, str]) -> None:
    """Install with apt where we may; otherwise say what is missing, and go on."""
    packages, is_root = sorted(missing.values()), sys.platform == "linux" and os.geteuid() == 0
    _say(f"This system lacks {', '.join(missing)}.")
    if not shutil.which("apt-get") or not (is_root or shutil.which("sudo")):
        _say(f"Going on without them. On Debian and Ubuntu they are in: {' '.join(packages)}")
        return
    at_terminal = sys.stdin.isatty()
    if at_terminal and input(f"Install {' '.join(packages)} with apt? [Y/n] ").lower()[:1] == "n":
        return
    _say(f"Installing {' '.join(packages)} with apt.")
    sudo = [] if is_root else ["sudo"] if at_terminal else ["sudo", "--non-interactive"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=subprocess.DEVNULL)
    install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    if subprocess.call(install, stdout=subprocess.DEVNULL):
        _say("They could not be installed. Going on without them.")


def _install_project(target: str) -> None:
    inputs = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    done = VENV / f"installed-{hashlib.sha256(inputs + target.encode()).hexdigest()[:16]}"
    if done.exists():
        return
    _say(f"Installing the Python packages into {VENV}. This takes a minute or two, once.")
    if not PYTHON.exists() and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        shutil.rmtree(VENV, ignore_errors=True)  # Half made, it would pass for whole next time.
        sys.exit("The environment could not be made: install Python's venv module.")
    if not _pip_install("-e", target):
        sys.exit("The packages could not be installed; pip says why above.")
    # Apart, since dlib has no wheel for some systems.
    if not _pip_install("--only-binary", "dlib-bin", "-e", ".[faces]"):
        _say("dlib could not be installed. Everything but finding faces works without it.")
    done.touch()


def _pip_install(*arguments: str) -> bool:
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    status = subprocess.call([*pip, "--constraint", LOCK.name, *arguments], cwd=ROOT)
    # This file names the checkout in UTF-8, but older Pythons read it in Windows' code page. In
    # C:\Users\Łucja they would not start, so the name is made relative.
    for pointer in VENV.glob("Lib/site-packages/*phototagger.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent), "ascii")
    return status == 0


def _loads(library: str) -> bool:
    import ctypes

    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
