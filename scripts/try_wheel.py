"""Build the wheel, install it apart from the checkout, and do the main job from another folder."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

JOB = """
from PySide6.QtWidgets import QApplication

import phototagger
from phototagger.cli import main
from phototagger.demo import demo_folder
from phototagger.gui import theme
from phototagger.gui.application import open_window
from phototagger.gui.dialogs.help import GuideDialog

assert "installed" in phototagger.__file__, phototagger.__file__
assert main(["demo", "--no-window"]) == 0
with phototagger.Library.open(demo_folder()) as library:
    assert library.neighbours(1, rerank=True, device="opencl").timing.opencl
application = QApplication([])
window = open_window(phototagger.Library.open(demo_folder()))
assert "Ctrl+S" in GuideDialog(window).page.toPlainText()
window.close()
assert not theme.application_icon().pixmap(32).isNull()
"""


def main() -> None:
    checkout = Path(__file__).resolve().parent.parent
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", "--no-deps", "-w", scratch, checkout], check=True)
        (wheel,), target = Path(scratch).glob("*.whl"), Path(scratch, "installed")
        subprocess.run([*pip, "install", "--no-deps", "--target", target, wheel], check=True)
        apart = dict.fromkeys(["PHOTOTAGGER_CACHE", "XDG_CONFIG_HOME"], scratch)
        settings = os.environ | apart | {"PYTHONPATH": str(target), "QT_QPA_PLATFORM": "offscreen"}
        subprocess.run([sys.executable, "-c", JOB], cwd=scratch, env=settings, check=True)


if __name__ == "__main__":
    main()
