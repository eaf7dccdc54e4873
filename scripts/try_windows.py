"""Install phototagger for Windows under Wine, use it there, and run its tests.

Arguments other than these go to pytest. On Debian it needs micromamba, and:

    apt install wine wine64 binutils fonts-dejavu-core xvfb openbox xdotool imagemagick

The models that `phototagger download` has installed here are used there too.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from environment import ROOT
from windows.flows import Photographer
from windows.wine import Wine, wine_in

from phototagger.core.locations import cache_folder


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    usual = platformdirs.user_cache_path("phototagger-wine")
    parser.add_argument("--folder", type=Path, default=usual, help="keeps the prefix and pictures")
    parser.add_argument("--only", choices=["flows", "tests"])
    options, for_pytest = parser.parse_known_args()

    with wine_in(folder := options.folder.resolve()) as wine:
        checkout = wine.home / "phototagger"
        with step("Installing"):
            install(wine, checkout)
        if options.only != "tests":
            photographer = Photographer(wine, checkout / ".venv/Scripts", folder / "pictures")
            with step("The commands"):
                photographer.use_commands()
            with step(f"The window, with pictures in {folder / 'pictures'}"):
                photographer.use_window()
        if options.only != "flows":
            with step("The tests"):
                arguments = for_pytest or ["-n", "auto", "--dist", "loadfile"]
                # xdist sends its workers the user's name in UTF-8, through their standard input.
                settings = wine.environment | {"PYTHONIOENCODING": "utf-8"}
                wine.run(wine.python, checkout / "scripts/test", *arguments, env=settings)


@contextmanager
def step(title: str) -> Iterator[None]:
    print(f"== {title}", flush=True)
    started = time.monotonic()
    yield
    print(f"== Passed in {time.monotonic() - started:.0f} s", flush=True)


def install(wine: Wine, checkout: Path) -> None:
    """Set a copy of the checkout up as the README says. Then put the wheel in its place."""
    for old in checkout.glob("[!.]*"):
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    left_out = shutil.ignore_patterns(".*", "__pycache__", "build", "dist")
    shutil.copytree(ROOT, checkout, ignore=left_out, dirs_exist_ok=True)
    for script in "run", "test":
        wine.run(wine.python, checkout / "scripts" / script, "--version")

    pip = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, *pip, "wheel", "--no-deps", "-w", checkout, ROOT], check=True)
    (wheel,), python = checkout.glob("*.whl"), checkout / ".venv/Scripts/python.exe"
    wine.run(python, *pip, "install", "--no-deps", "--force-reinstall", wheel)
    for source in "phototagger", "kernels", "resources":
        shutil.rmtree(checkout / source)

    for manifest in cache_folder().glob("*/manifest.json"):
        model = wine.home / "AppData/Local/phototagger/Cache" / manifest.parent.name
        shutil.copytree(manifest.parent, model, dirs_exist_ok=True)
    if (data := ROOT.parent / "shared").is_dir() and not (wine.home / data.name).exists():
        (wine.home / data.name).symlink_to(data)  # Some tests measure on the photos there.


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
