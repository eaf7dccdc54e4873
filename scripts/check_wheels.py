"""Check that the locked packages and the extras have wheels for Apple silicon and for Windows.

Usage: python scripts/check_wheels.py [PYTHON VERSION ...]. It needs uv, and installs nothing.
"""

import re
import subprocess
import sys
import tomllib
from itertools import product
from os import environ
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
WINDOWS, MACOS = "x86_64-pc-windows-msvc", "aarch64-apple-darwin"
MACOS_VERSIONS = "12.0", "13.0", "14.0", "15.0", "26.0"
# These come only as source, but hold nothing to compile.
PURE = ("face-recognition-models",)


def lacking(options: list[str], platform: str, macos: str = "") -> str:
    """Return uv's reason why the project cannot be installed from wheels, if there is one."""
    command = ["uv", "pip", "compile", "pyproject.toml", "--python-platform", platform, *options]
    command += ["--only-binary=:all:", *(f"--no-binary={name}" for name in PURE)]
    settings = environ | {"MACOSX_DEPLOYMENT_TARGET": macos} if macos else None
    done = subprocess.run(command, cwd=CHECKOUT, env=settings, capture_output=True, text=True)
    return " ".join(done.stderr.split()) if done.returncode else ""


def on_macos(options: list[str]) -> tuple[bool, str]:
    """Find the oldest version that will do, and the package that rules out the one before."""
    why = ""
    for version in MACOS_VERSIONS:
        before, why = why, lacking(options, MACOS, version)
        if not why:
            culprit = re.search(r"Because (\S+)", before)
            return True, f"from {version}" + (f", for {culprit[1]}" if culprit else "")
    return False, why


def on_windows(options: list[str]) -> tuple[bool, str]:
    why = lacking(options, WINDOWS)
    return not why, why or "yes"


def main(pythons: list[str]) -> int:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    locked = ["--constraint=requirements.lock"]
    choices = {"any versions": [], "locked": locked}
    for extra in project["optional-dependencies"]:
        choices[f"[{extra}]"] = [*locked, f"--extra={extra}"]
    failures = 0
    for python, (name, options) in product(pythons or ["3.11"], choices.items()):
        for system, check in ("macOS arm64", on_macos), ("Windows x64", on_windows):
            has_wheels, answer = check([*options, f"--python-version={python}"])
            failures += not has_wheels
            print(f"Python {python}, {name}, {system}: {answer}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
