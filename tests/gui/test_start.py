"""What must hold before the window's threads start."""

import os
import subprocess
import sys

UNUSED_TYPE = """
import phototagger.gui.thumbnails
from PySide6 import QtGui
print("QConicalGradient" in vars(QtGui))
"""


def test_no_qt_type_is_left_for_two_threads_to_make_at_once():
    settings = os.environ | {"PYSIDE6_OPTION_LAZY": "1"}
    said = subprocess.check_output([sys.executable, "-c", UNUSED_TYPE], env=settings, text=True)
    assert said == "True\n"
